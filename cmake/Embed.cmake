# Compiles files into a target as the Assets that FUNCTION returns. The assembler's .incbin does it
# in no time, where a C++ array of a few megabytes takes a minute.
function(kingmaker_embed target function)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(symbols "")
  set(entries "")
  foreach(file IN LISTS files)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
    string(MAKE_C_IDENTIFIER "asset_${name}" symbol)
    string(APPEND symbols
           "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${file}\"\n${symbol}_end:\n.popsection)\");\n"
           "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "      {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    # The hash changes the source whenever a file changes, which a compiler cache relies on.
    file(MD5 ${file} hash)
    string(APPEND symbols "static_assert(sizeof \"${hash}\" > 0);\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  string(REGEX MATCH "(.*)::(.*)" parts ${function})
  set(space ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_2})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "io/files.hpp"
@symbols@
namespace @space@ {
const Assets& @name@() {
  static const Assets table{
@entries@  };
  return table;
}
}
]])
  target_sources(${target} PRIVATE ${source})
endfunction()
