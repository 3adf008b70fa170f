// The routes that only the server has. docs/api.md gives their keys.
#pragma once

#include "web/api/routes.hpp"

namespace kingmaker::web {

// shelves.cpp
constexpr size_t kMaxShelfBytes = 16 << 20;

/// $XDG_STATE_HOME/kingmaker/shelves, else under ~/.local/state. Empty if there is no home.
Path shelves_folder();

/// Takes each change that was made to the revision that it holds, and answers with every item that
/// the page does not know as it is now.
Json sync_shelf(const Path& folder, const Request& request);

// run_routes.cpp
/// The library's catalog, with its runs and experiments.
Json catalog_with_runs(const Library& library);
Json run_progress(const Library& library, const Request& request);
Json run_ratings(const Library& library, const Request& request);
Json experiment_progress(const Library& library, const Request& request);

}  // namespace kingmaker::web
