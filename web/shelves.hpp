// A browser keeps a page's storage by its port, so on another port all studies would seem gone. The
// server therefore holds a copy of each browser's shelf, under a random name from a cookie, which
// every port shares.
#pragma once

#include "io/files.hpp"
#include "web/request.hpp"

namespace kingmaker::web {

constexpr size_t kMaxShelfBytes = 16 << 20;

/// $XDG_STATE_HOME/kingmaker/shelves, else under ~/.local/state. Empty if there is no home.
Path shelves_folder();

/// Takes each change that was made to the revision that it holds, and answers with every item that
/// the page does not know as it is now.
Json sync_shelf(const Path& folder, const Request& request);

}  // namespace kingmaker::web
