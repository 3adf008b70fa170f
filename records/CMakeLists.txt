kingmaker_library(records *.cpp */*.cpp)
kingmaker_optimise_lightly(kingmaker_records)
target_link_libraries(kingmaker_records PUBLIC kingmaker::engine)
