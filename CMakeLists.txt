cmake_minimum_required(VERSION 3.25)
project(kingmaker VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Self-play reinforcement learning for checkers, Kalah and Chinese checkers")

option(KINGMAKER_TRAINER "Build the trainer and the kingmaker program, which need LibTorch"
       ${PROJECT_IS_TOP_LEVEL})
option(KINGMAKER_MPI "Train on several machines, if MPI is installed" ON)
option(KINGMAKER_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KINGMAKER_INSTALL "Have rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(KINGMAKER_FUZZERS "Build the fuzzer, which needs Clang" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

include(GNUInstallDirs)
include(Dependencies)
include(Targets)

# Each folder may use only those above it.
add_subdirectory(engine)
add_subdirectory(nn)
add_subdirectory(selfplay)
add_subdirectory(arena)
if(KINGMAKER_TRAINER)
  add_subdirectory(interchange)
  add_subdirectory(train)
  add_subdirectory(app)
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
