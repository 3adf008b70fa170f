kingmaker_library(train *.cpp cluster/*.cpp)
kingmaker_optimise_lightly(kingmaker_train)
target_link_libraries(kingmaker_train
                      PUBLIC kingmaker::selfplay kingmaker::arena kingmaker::nn_torch kingmaker::interchange
                      PRIVATE LibTorch::LibTorch TBB::tbb nlohmann_json::nlohmann_json
                              tomlplusplus::tomlplusplus zstd::libzstd_shared)
if(MPI_CXX_FOUND)
  target_link_libraries(kingmaker_train PRIVATE MPI::MPI_CXX)
  target_compile_definitions(kingmaker_train PRIVATE KINGMAKER_HAS_MPI)
endif()
