# Defines Uriparser::Uriparser.
include(${CMAKE_CURRENT_LIST_DIR}/PlainLibrary.cmake)
kingmaker_find_plain_library(Uriparser uriparser/Uri.h uriparser)
