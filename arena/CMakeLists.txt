kingmaker_library(arena *.cpp */*.cpp)
kingmaker_optimise_lightly(kingmaker_arena)
target_link_libraries(kingmaker_arena PUBLIC kingmaker::engine
                      PRIVATE TBB::tbb Eigen3::Eigen nlohmann_json::nlohmann_json)
