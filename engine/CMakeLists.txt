kingmaker_library(engine *.cpp */*.cpp games/*/*.cpp games/*/*/*.cpp)
target_link_libraries(kingmaker_engine PUBLIC kingmaker::io)
set_source_files_properties(invariants.cpp drawing.cpp catalog.cpp PROPERTIES COMPILE_OPTIONS -O1)
