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

# Most of the build of such code would go on the same headers in every file, so each folder is
# compiled as one piece, as it is linted. Private names have to differ within a folder.
function(kingmaker_compile_by_folder target)
  kingmaker_optimise_lightly(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${KINGMAKER_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(folder ${source} DIRECTORY)
    get_filename_component(folder ${folder} NAME)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

# For a front end. Most of its build would go on the same JSON templates in every file, so it is
# compiled in a few large pieces, and its files' private names have to differ.
function(kingmaker_front_end target)
  kingmaker_optimise_lightly(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${KINGMAKER_UNITY} UNITY_BUILD_BATCH_SIZE 8)
endfunction()

# Makes the library kingmaker::NAME from the sources that the remaining patterns match.
function(kingmaker_library name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(kingmaker_${name} STATIC ${sources})
  add_library(kingmaker::${name} ALIAS kingmaker_${name})
  set_target_properties(kingmaker_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(kingmaker_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                                      $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  # Plugins and modules link these too.
  set_target_properties(kingmaker_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(kingmaker_${name} PRIVATE -fno-semantic-interposition)
  kingmaker_configure(kingmaker_${name})
endfunction()

# Makes modules/NAME.so, which the program loads on demand (see io/host.hpp), from libraries.
function(kingmaker_module name)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(kingmaker_${name}_module MODULE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  target_link_libraries(kingmaker_${name}_module PRIVATE ${ARGN})
  target_link_options(kingmaker_${name}_module PRIVATE LINKER:-Bsymbolic-functions)
  set_target_properties(kingmaker_${name}_module PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(GLOBAL APPEND PROPERTY kingmaker_modules kingmaker_${name}_module)
endfunction()
