kingmaker_library(web *.cpp)
kingmaker_front_end(kingmaker_web)
target_link_libraries(kingmaker_web PUBLIC kingmaker::training nlohmann_json::nlohmann_json PRIVATE httplib::httplib)
kingmaker_embed(kingmaker_web kingmaker::web::page_files page/*.* page/*/*.*)
