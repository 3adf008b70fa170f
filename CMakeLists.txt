cmake_minimum_required(VERSION 3.25)
project(kingmaker VERSION 0.3.0 LANGUAGES CXX
        DESCRIPTION "Self-play reinforcement learning for board games")

option(KINGMAKER_TRAINER "Build the trainer and the kingmaker program, which need LibTorch"
       ${PROJECT_IS_TOP_LEVEL})
option(KINGMAKER_UNITY "Compile many files as one, which shortens the first build" ON)
option(KINGMAKER_MPI "Train on several machines, if MPI is installed" ON)
option(KINGMAKER_PYTHON "Build the Python module, which needs pybind11" OFF)
option(KINGMAKER_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KINGMAKER_INSTALL "Have rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(KINGMAKER_FUZZERS "Build the fuzzer, which needs Clang" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

if(SKBUILD)
  # pip would start a compiler on every core, whatever the memory. `./run` asks the same script.
  execute_process(COMMAND bash ${PROJECT_SOURCE_DIR}/cmake/build-jobs OUTPUT_VARIABLE jobs
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set_property(GLOBAL APPEND PROPERTY JOB_POOLS compilers=${jobs})
  set(CMAKE_JOB_POOL_COMPILE compilers)
endif()

include(GNUInstallDirs)
include(Dependencies)
include(Targets)
include(Embed)
include(Plugin)

set(KINGMAKER_MODULES ${CMAKE_INSTALL_LIBDIR}/kingmaker/${PROJECT_VERSION})
configure_file(io/version.hpp.in include/io/version.hpp @ONLY)

# Each folder may use only those before it. cmake/floor-plan checks that their includes do.
foreach(folder IN ITEMS io stats engine nn storage selfplay records players arena)
  add_subdirectory(${folder})
endforeach()
if(KINGMAKER_TRAINER)
  foreach(folder IN ITEMS interchange train web app)
    add_subdirectory(${folder})
  endforeach()
  if(KINGMAKER_PYTHON)
    add_subdirectory(python)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  # `./run plugin` writes a line into this file that includes the user's.
  file(TOUCH ${PROJECT_BINARY_DIR}/users_plugin.cpp)
  kingmaker_add_plugin(users_plugin ${PROJECT_BINARY_DIR}/users_plugin.cpp)
  set_target_properties(users_plugin PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
if(KINGMAKER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(KINGMAKER_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
if(KINGMAKER_INSTALL)
  include(Install)
endif()
