kingmaker_library(stats *.cpp)
kingmaker_compile_by_folder(kingmaker_stats)
target_link_libraries(kingmaker_stats PUBLIC kingmaker::io PRIVATE $<BUILD_INTERFACE:BoostHeaders>)
