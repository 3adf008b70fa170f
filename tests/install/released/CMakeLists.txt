cmake_minimum_required(VERSION 3.25)
project(released LANGUAGES CXX)
find_package(kingmaker 0.1 REQUIRED)

# Every header of release 0.1.0, each with only the target that gave it then.
file(STRINGS headers.txt headers)
foreach(target IN ITEMS engine nn selfplay arena)
  set(includes ${headers})
  list(FILTER includes INCLUDE REGEX "^${target}/")
  list(TRANSFORM includes REPLACE ".+" "#include \"\\0\"\n")
  file(WRITE ${CMAKE_BINARY_DIR}/${target}_headers.hpp ${includes})
  add_executable(${target} program.cpp)
  target_compile_definitions(${target} PRIVATE HEADERS="${CMAKE_BINARY_DIR}/${target}_headers.hpp" WITH_${target}
                                               MODELS="${kingmaker_MODELS_DIR}")
  target_link_libraries(${target} PRIVATE kingmaker::${target})
endforeach()
