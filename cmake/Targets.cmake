# The compiler settings of every target of ours.
function(kingmaker_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -fno-math-errno)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 warns falsely about "literal" + std::string.
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    # Every x86 processor since 2008 has it. Wider instructions are chosen at run time.
    target_compile_options(${target} PRIVATE -mpopcnt)
  endif()
endfunction()

# For code that no time is spent in, where full optimisation would only double the first build.
function(kingmaker_optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# Makes the library kingmaker::NAME from the sources that the remaining patterns match.
function(kingmaker_library name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(kingmaker_${name} STATIC ${sources})
  add_library(kingmaker::${name} ALIAS kingmaker_${name})
  set_target_properties(kingmaker_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(kingmaker_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  kingmaker_configure(kingmaker_${name})
endfunction()
