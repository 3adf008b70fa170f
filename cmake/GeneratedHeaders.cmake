# Writes the header of the version, and one that forwards for each line of moved-headers.txt.
set(KINGMAKER_MODULES ${CMAKE_INSTALL_LIBDIR}/kingmaker/${PROJECT_VERSION})
set(generated ${PROJECT_BINARY_DIR}/include)
configure_file(io/version.hpp.in ${generated}/io/version.hpp @ONLY)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/moved-headers.txt)
file(STRINGS cmake/moved-headers.txt moves REGEX "^[^#]")
foreach(move IN LISTS moves)
  string(REPLACE " " ";" paths ${move})
  list(GET paths 0 old)
  list(GET paths 1 new)
  file(CONFIGURE OUTPUT ${generated}/${old} CONTENT "#pragma once\n#include \"${new}\"\n")
endforeach()
