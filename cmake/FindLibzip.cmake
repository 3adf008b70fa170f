# Defines Libzip::Libzip. libzip's own CMake package also wants its command-line tools installed.
include(${CMAKE_CURRENT_LIST_DIR}/PlainLibrary.cmake)
kingmaker_find_plain_library(Libzip zip.h zip)
