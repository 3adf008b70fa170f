# The page and the engine for a browser, as site.engine. `./run` builds this with Emscripten. It
# shares no compiler or compiled library with the program, so it is a project of its own.
cmake_minimum_required(VERSION 3.25)
get_filename_component(root ../.. ABSOLUTE)
file(STRINGS ${root}/CMakeLists.txt line REGEX "^project")
string(REGEX MATCH "[0-9.]+" version "${line}")
project(kingmaker_site VERSION ${version} LANGUAGES CXX)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/CMakeLists.txt)
configure_file(${root}/io/version.hpp.in include/io/version.hpp @ONLY)

# Only headers of these are used. They are linked to one by one, since they lie beside those of the
# machine's own C library.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libraries)
foreach(header IN ITEMS boost/crc.hpp fmt/format.h hwy/highway.h nlohmann/json.hpp unicode/utf8.h)
  cmake_path(GET header PARENT_PATH name)
  find_path(${name}_parent ${header} HINTS ${HEADERS} PATHS /usr/local/include /usr/include REQUIRED
            NO_CMAKE_FIND_ROOT_PATH)
  file(CREATE_LINK ${${name}_parent}/${name} ${PROJECT_BINARY_DIR}/libraries/${name} SYMBOLIC)
endforeach()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
include_directories(${root} ${PROJECT_BINARY_DIR}/include)
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/libraries)
# Older releases of fmt do not pass a newer Clang's checks at compile time.
add_compile_definitions(NDEBUG FMT_HEADER_ONLY FMT_CONSTEVAL= HWY_COMPILE_ONLY_STATIC)
add_compile_options(-Wall -Wextra -msimd128 -fwasm-exceptions -fexperimental-library -fno-math-errno)

# The searches and the kernels are compiled for speed, and all else for size.
file(GLOB_RECURSE fast CONFIGURE_DEPENDS ${root}/engine/*.cpp)
list(APPEND fast ${root}/nn/kernels.cpp ${root}/nn/native.cpp ${root}/nn/experts.cpp ${root}/nn/compact.cpp
     ${root}/nn/safetensors.cpp ${root}/io/browser/compression.cpp)
add_library(fast OBJECT ${fast})
target_compile_options(fast PRIVATE -O2)

set(patterns io/*.cpp io/browser/*.cpp nn/*.cpp nn/browser/*.cpp storage/*.cpp records/*.cpp records/pdn/*.cpp
    players/*.cpp players/hub/client.cpp players/hub/message.cpp arena/annotation.cpp arena/best_play.cpp
    arena/live_game.cpp arena/openings.cpp arena/reasons.cpp arena/reports.cpp web/api/*.cpp web/site/*.cpp)
list(TRANSFORM patterns PREPEND ${root}/)
file(GLOB small CONFIGURE_DEPENDS ${patterns})
list(REMOVE_ITEM small ${fast})
list(FILTER small EXCLUDE REGEX "/io/(charsets|compression|host|process|threads).cpp$")
add_library(small OBJECT ${small})
target_compile_options(small PRIVATE -Os)
set_target_properties(small PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS small)
  if(source MATCHES "/(records|pdn|players|hub|arena|api)/[^/]*$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
  endif()
endforeach()

file(GLOB_RECURSE page CONFIGURE_DEPENDS ${root}/web/page/* *.js)
# Makes NAME.engine, with any more sources.
function(add_engine name)
  add_executable(${name}_wasm EXCLUDE_FROM_ALL ${ARGN} $<TARGET_OBJECTS:fast> $<TARGET_OBJECTS:small>)
  target_compile_options(${name}_wasm PRIVATE -O2)
  target_compile_definitions(${name}_wasm PRIVATE KINGMAKER_PLUGIN)
  target_link_options(${name}_wasm PRIVATE -O1 -g0 -fwasm-exceptions --no-entry
                      --js-library=${CMAKE_CURRENT_SOURCE_DIR}/imports.js -sENVIRONMENT=worker -sEXPORT_ES6
                      -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -sDYNAMIC_EXECUTION=0 -sFORCE_FILESYSTEM
                      -sEXPORTED_FUNCTIONS=_kingmaker_respond -sEXPORTED_RUNTIME_METHODS=FS)
  set_target_properties(${name}_wasm PROPERTIES SUFFIX .mjs LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/imports.js)
  add_custom_command(OUTPUT ${name}.engine DEPENDS ${name}_wasm ${page} VERBATIM COMMAND node
                     ${CMAKE_CURRENT_SOURCE_DIR}/bundle.js $<TARGET_FILE:${name}_wasm> ${version} ${name}.engine)
  add_custom_target(${name} DEPENDS ${name}.engine)
endfunction()

add_engine(site)
# `./run site --plugin` writes a line into this file that includes the user's.
file(TOUCH ${PROJECT_BINARY_DIR}/users_plugin.cpp)
add_engine(users_plugin ${PROJECT_BINARY_DIR}/users_plugin.cpp)
