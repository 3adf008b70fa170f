// The routes of the API, by subject. docs/api.md gives their keys.
#pragma once

#include "web/library.hpp"
#include "web/request.hpp"

namespace kingmaker::web {

// game_routes.cpp
Json game_state(const Library& library, const Request& request);
Json set_up_position(const Request& request);
Json random_opening(const Request& request);

// pdn_routes.cpp
Json list_pdn(const Request& request);
Json read_pdn(const Request& request);
Json write_pdn(const Request& request);

// study.cpp
Json edit_study(const Request& request);

// run_routes.cpp
Json catalog(const Library& library);
Json run_progress(const Library& library, const Request& request);
Json run_ratings(const Library& library, const Request& request);
Json experiment_progress(const Library& library, const Request& request);

// search_routes.cpp. These check the request at once, and leave the thinking to the job.
Job choose_move(const Library& library, const Request& request);
Job answer_draw_offer(const Library& library, const Request& request);
Job analyse_position(const Library& library, const Request& request);
Job review_game(const Library& library, const Request& request);

}  // namespace kingmaker::web
