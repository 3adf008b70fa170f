include(Embed)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
add_executable(kingmaker ${sources})
kingmaker_configure(kingmaker)
kingmaker_optimise_lightly(kingmaker)
kingmaker_embed(kingmaker ${PROJECT_SOURCE_DIR}/configs/*.toml ${PROJECT_SOURCE_DIR}/models/*.safetensors
                web/page/*.* web/page/*/*.*)
target_compile_definitions(kingmaker PRIVATE KINGMAKER_VERSION="${PROJECT_VERSION}")
target_link_libraries(kingmaker PRIVATE kingmaker::train CLI11::CLI11 TBB::tbb nlohmann_json::nlohmann_json
                                        httplib::httplib)
set_target_properties(kingmaker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                           INSTALL_RPATH_USE_LINK_PATH ON)
