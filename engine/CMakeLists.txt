kingmaker_library(engine *.cpp */*.cpp)
target_link_libraries(kingmaker_engine PUBLIC fmt::fmt Threads::Threads
                      PRIVATE ZLIB::ZLIB TBB::tbb ICU::uc ICU::i18n)
