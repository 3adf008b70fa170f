kingmaker_library(nn *.cpp)
target_link_libraries(kingmaker_nn PUBLIC kingmaker::engine
                      PRIVATE hwy::hwy nlohmann_json::nlohmann_json)

if(KINGMAKER_TRAINER)
  kingmaker_library(nn_torch torch/*.cpp)
  target_link_libraries(kingmaker_nn_torch PUBLIC kingmaker::nn PRIVATE LibTorch::LibTorch)
endif()
