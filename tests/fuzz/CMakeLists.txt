# The parsers of train/ and web/ need no LibTorch, although their libraries do.
set(sources train/config.cpp train/settings.cpp train/sample_folder.cpp train/experiment/design.cpp
            web/api/posted_game.cpp web/api/request.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
add_executable(fuzzer fuzzer.cpp parsers.cpp ${sources})
kingmaker_configure(fuzzer)
kingmaker_embed(fuzzer kingmaker::built_in_configs ${PROJECT_SOURCE_DIR}/configs/*.toml)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzzer PRIVATE kingmaker::selfplay kingmaker::arena nlohmann_json::nlohmann_json
                                     tomlplusplus::tomlplusplus zstd::libzstd_shared)
