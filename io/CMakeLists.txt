kingmaker_library(io *.cpp)
target_link_libraries(kingmaker_io PUBLIC fmt::fmt Threads::Threads
                      PRIVATE ZLIB::ZLIB TBB::tbb ICU::uc ICU::i18n ${CMAKE_DL_LIBS})
