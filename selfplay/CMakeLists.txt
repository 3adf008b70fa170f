kingmaker_library(selfplay *.cpp)
target_link_libraries(kingmaker_selfplay PUBLIC kingmaker::nn)
