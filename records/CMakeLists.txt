kingmaker_library(records *.cpp */*.cpp)
kingmaker_compile_by_folder(kingmaker_records)
target_link_libraries(kingmaker_records PUBLIC kingmaker::engine)
