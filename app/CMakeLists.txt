file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
add_executable(kingmaker ${sources})
kingmaker_configure(kingmaker)
kingmaker_front_end(kingmaker)
target_link_libraries(kingmaker PRIVATE kingmaker::web CLI11::CLI11 Libedit::Libedit TBB::tbb)
get_property(modules GLOBAL PROPERTY kingmaker_modules)
add_dependencies(kingmaker ${modules})
set_target_properties(kingmaker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                           INSTALL_RPATH_USE_LINK_PATH ON)
