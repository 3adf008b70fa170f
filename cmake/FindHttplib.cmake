# Defines httplib::httplib. Most builds of cpp-httplib have a CMake package; Debian 12's is a shared
# library that only pkg-config describes, and its flags decide the layout of the classes.
find_package(httplib CONFIG QUIET)
if(NOT TARGET httplib::httplib)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(CppHttplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::CppHttplib)
endif()
set(Httplib_FOUND TRUE)
