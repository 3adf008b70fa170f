# Defines Libedit::Libedit.
include(${CMAKE_CURRENT_LIST_DIR}/PlainLibrary.cmake)
kingmaker_find_plain_library(Libedit histedit.h edit)
