kingmaker_library(io *.cpp)
target_link_libraries(kingmaker_io PUBLIC fmt::fmt Threads::Threads
                      PRIVATE ZLIB::ZLIB ICU::uc ICU::i18n TBB::tbb ${CMAKE_DL_LIBS})
