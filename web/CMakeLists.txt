kingmaker_library(web *.cpp api/*.cpp)
kingmaker_front_end(kingmaker_web)
target_link_libraries(kingmaker_web PUBLIC kingmaker::training nlohmann_json::nlohmann_json
                      PRIVATE BoostHeaders Uriparser::Uriparser)
set_source_files_properties(http.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
kingmaker_embed(kingmaker_web kingmaker::web::page_files page/*.* page/*/*.*)
