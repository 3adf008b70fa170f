// The routes for play and analysis, by subject. docs/api.md gives their keys.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <variant>

#include "records/collection.hpp"
#include "records/pdn/pdn_file.hpp"
#include "web/api/library.hpp"
#include "web/api/request.hpp"

namespace kingmaker::web {

// game_routes.cpp
Json game_state(const Library& library, const Request& request);
Json set_up_position(const Request& request);
Json read_position(const Request& request);
Json random_opening(const Request& request);

// collections.cpp
/// It holds only those that were last used, so a client has to be ready to send its file again.
class Collections {
 public:
  Json open(const Request& request);
  Json entry(const Request& request);
  Json survey(const Request& request);
  Json save(const Request& request);
  std::string file(const Request& request);

 private:
  using Shared = std::shared_ptr<const Collection>;

  std::string hold(Shared collection);
  Shared find(const std::string& id);
  std::pair<Shared, Collection::Changes> changes(const Request& request);

  std::mutex mutex_;
  std::deque<std::pair<std::string, Shared>> held_;  // the last used first
};
Json list_pdn(const Request& request);

// pdn_routes.cpp
/// Game `number` of a PDN text, in the form that requests post. Throws if it is missing or illegal.
/// `untagged` is the game of a record that names none, if not the default.
Json record_json(std::string_view pdn, int64_t number, const std::string& encoding = "",
                 const std::string& untagged = "");
Json read_pdn(const Request& request);
Json write_pdn(const Request& request);

// study.cpp
/// The first game of a text. Throws if there is none, or it is not legal.
ReplayedGame first_game(const std::string& pdn);

/// The PDN of a game, and the tree that it is read back as. `at` is the node at the end of `path`.
Json study_json(const ReplayedGame& game, const std::vector<size_t>& path = {});
Json edit_study(const Request& request);

// search_routes.cpp. These check the request at once, and leave the thinking to the job.
Job choose_move(const Library& library, const Request& request);
Job answer_draw_offer(const Library& library, const Request& request);
Job analyse_position(const Library& library, const Request& request);
Job review_game(const Library& library, const Request& request);

// routes.cpp
/// The games, levels and models on offer, and the limits.
Json catalog(const Library& library);
/// A variant as the catalog lists it.
Json game_json(const GameInfo& game);
Json model_json(const Source& source);

struct Download {
  std::string bytes;
};
using Answer = std::variant<Json, Download, Job>;

struct Endpoint {
  enum Weight : uint8_t { kQuick, kHeavy };

  size_t max_bytes;  ///< Of the body. With 0 it is asked by GET, and else by POST.
  Weight weight;
  std::function<Answer(const Request&)> answer;
};

/// All of the above but the catalog, by their paths below /api/. The library must outlive them.
std::map<std::string, Endpoint> endpoints(const Library& library);

}  // namespace kingmaker::web
