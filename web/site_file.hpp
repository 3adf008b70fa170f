// One HTML file that plays with no server: the page and engine that web/site/ builds, and then the
// models.
#pragma once

#include <string>
#include <vector>

#include "nn/model.hpp"
#include "web/api/routes.hpp"

namespace kingmaker::web {

struct SiteContents {
  /// By their names. The first is the opponent.
  std::vector<std::pair<std::string, Model>> models{};
  /// Each comes with the shipped models of all its variants. Without a model, the page opens with
  /// the first.
  std::vector<std::string> games{};
};

/// Throws for a residual network, or if the engine has not been built.
std::string site_file(const SiteContents& contents);
bool is_site_file(const Path& path);

/// The route for a file that holds one checkpoint, run or model.
Download site_of_player(const Library& library, const Request& request);

}  // namespace kingmaker::web
