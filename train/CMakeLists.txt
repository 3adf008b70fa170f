kingmaker_library(train *.cpp)
kingmaker_optimise_lightly(kingmaker_train)
target_link_libraries(kingmaker_train
                      PUBLIC kingmaker::selfplay kingmaker::arena kingmaker::nn_torch
                      PRIVATE LibTorch::LibTorch TBB::tbb nlohmann_json::nlohmann_json
                              tomlplusplus::tomlplusplus zstd::libzstd_shared)
