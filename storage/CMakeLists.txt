kingmaker_library(storage *.cpp)
kingmaker_optimise_lightly(kingmaker_storage)
target_link_libraries(kingmaker_storage PUBLIC kingmaker::nn)
