kingmaker_library(train *.cpp cluster/*.cpp)
kingmaker_optimise_lightly(kingmaker_train)
target_link_libraries(kingmaker_train
                      PUBLIC kingmaker::selfplay kingmaker::arena kingmaker::nn_torch kingmaker::interchange
                      PRIVATE LibTorch::LibTorch TBB::tbb nlohmann_json::nlohmann_json
                              tomlplusplus::tomlplusplus zstd::libzstd_shared)
if(MPI_CXX_FOUND)
  target_link_libraries(kingmaker_train PRIVATE MPI::MPI_CXX)
  set_source_files_properties(cluster/mpi_link.cpp PROPERTIES COMPILE_DEFINITIONS KINGMAKER_HAS_MPI)
endif()
