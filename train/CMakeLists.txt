# All that needs neither LibTorch nor MPI. The program links this, and loads the rest on demand.
kingmaker_library(training *.cpp cluster/*.cpp experiment/*.cpp)
kingmaker_compile_by_folder(kingmaker_training)
# It brings ONNX, of which a process can load only one copy, and a user of Python may have their own.
set_source_files_properties(export.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(kingmaker_training
                      PUBLIC kingmaker::selfplay kingmaker::arena kingmaker::interchange
                      PRIVATE TBB::tbb hwy::hwy nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus zstd::libzstd_shared)
kingmaker_embed(kingmaker_training kingmaker::built_in_configs ${PROJECT_SOURCE_DIR}/configs/*.toml)

kingmaker_library(learner torch/*.cpp)
kingmaker_compile_by_folder(kingmaker_learner)
target_link_libraries(kingmaker_learner PUBLIC kingmaker::nn_torch PRIVATE LibTorch::LibTorch)
target_link_options(kingmaker_learner INTERFACE LINKER:-u,kingmaker_new_optimiser)
kingmaker_module(torch kingmaker::learner)

# For other programs: the whole trainer, linked in.
add_library(kingmaker_train INTERFACE)
add_library(kingmaker::train ALIAS kingmaker_train)
target_link_libraries(kingmaker_train INTERFACE kingmaker::training kingmaker::learner)

if(MPI_CXX_FOUND)
  kingmaker_library(mpi mpi/*.cpp)
  kingmaker_optimise_lightly(kingmaker_mpi)
  target_link_libraries(kingmaker_mpi PRIVATE kingmaker::training MPI::MPI_CXX)
  target_link_options(kingmaker_mpi INTERFACE LINKER:-u,kingmaker_new_mpi_link)
  kingmaker_module(mpi kingmaker::mpi)
  target_link_libraries(kingmaker_train INTERFACE kingmaker::mpi)
endif()
