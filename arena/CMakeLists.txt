kingmaker_library(arena *.cpp */*.cpp)
kingmaker_compile_by_folder(kingmaker_arena)
target_link_libraries(kingmaker_arena PUBLIC kingmaker::players kingmaker::records kingmaker::stats
                      PRIVATE TBB::tbb $<BUILD_INTERFACE:Eigen3::Eigen>
                              $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
