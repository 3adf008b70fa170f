kingmaker_library(interchange *.cpp)
kingmaker_optimise_lightly(kingmaker_interchange)
target_link_libraries(kingmaker_interchange PUBLIC kingmaker::nn PRIVATE OnnxProto::OnnxProto Libzip::Libzip BoostHeaders)
