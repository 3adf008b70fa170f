# kingmaker_add_plugin(NAME SOURCE...) builds the game in SOURCE as NAME.so, for --plugin.
#
# A plugin has its own copy of the searches and exports one symbol, so that it needs nothing from the
# program that loads it. It is optimised unless the build type is Debug.
function(kingmaker_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE kingmaker::engine)
  target_compile_definitions(${name} PRIVATE KINGMAKER_PLUGIN)
  target_compile_options(${name} PRIVATE -fno-math-errno $<$<NOT:$<CONFIG:Debug>>:-O2>)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(${name} PRIVATE -mpopcnt)
  endif()
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()
