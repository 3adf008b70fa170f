kingmaker_library(players *.cpp */*.cpp)
kingmaker_compile_by_folder(kingmaker_players)
target_link_libraries(kingmaker_players PUBLIC kingmaker::storage)
kingmaker_embed(kingmaker_players kingmaker::shipped_models ${PROJECT_SOURCE_DIR}/models/*.safetensors
                ${PROJECT_SOURCE_DIR}/models/reference/*.safetensors ${PROJECT_SOURCE_DIR}/models/books/*.book)
