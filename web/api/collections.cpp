// The files that pages are browsing, and the routes to them.

#include <algorithm>
#include <random>

#include "engine/catalog.hpp"
#include "io/compression.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"
#include "records/typed_game.hpp"
#include "web/api/posted_game.hpp"
#include "web/api/routes.hpp"

namespace kingmaker::web {
namespace {

constexpr size_t kMostHeld = 64;
constexpr size_t kMostHeldBytes = 2 * kMaxPdnBytes;
constexpr size_t kMaxTypedBytes = 1 << 16;

Json games_json(const Collection& collection) {
  Json games = Json::array();
  for (const Collection::Entry& each : collection.entries()) {
    games.push_back({{"number", games.size() + 1},
                     {"players", each.players},
                     {"event", each.event},
                     {"date", each.date},
                     {"result", each.result}});
    if (!each.fault.empty()) games.back()["fault"] = for_page(each.fault);
  }
  return games;
}

}  // namespace

Json list_pdn(const Request& request) {
  return {{"games", games_json({request.body, request.parameter_or("encoding"),
                                make_rules(default_game())})}};
}

std::string Collections::hold(Shared collection) {
  std::random_device random;
  const std::scoped_lock lock(mutex_);
  held_.emplace_front(fmt::format("{:08x}{:08x}{:08x}", random(), random(), random()),
                      std::move(collection));
  size_t kept = 1;
  for (size_t bytes = held_[0].second->bytes(); kept < std::min(held_.size(), kMostHeld); ++kept) {
    bytes += held_[kept].second->bytes();
    if (bytes > kMostHeldBytes) break;
  }
  held_.resize(kept);
  return held_[0].first;
}

Collections::Shared Collections::find(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(held_, id, [](const auto& each) { return each.first; });
  if (found == held_.end()) throw Refusal(kUnknown, "there is no collection '{}'", excerpt(id));
  std::rotate(held_.begin(), found, found + 1);
  return held_[0].second;
}

Json Collections::open(const Request& request) {
  const SharedRules untagged = make_rules(request.parameter_or("game", default_game()),
                                          parse_options(request.parameter_or("rules")));
  const std::string encoding = request.parameter_or("encoding");
  if (request.query.contains("typed") && request.body.size() > kMaxTypedBytes)
    throw TooLarge("a typed list of moves may have {} bytes", kMaxTypedBytes);
  const auto collection =
      request.query.contains("typed")
          ? std::make_shared<const Collection>(
                typed_game_pdn(to_utf8(request.body, encoding),
                               request.query.contains("game") ? untagged : nullptr),
                "UTF-8", untagged)
          : std::make_shared<const Collection>(request.body, encoding, untagged);
  return {{"id", hold(collection)},
          {"checksum", checksum(request.body)},
          {"encoding", collection->encoding().empty() ? "UTF-8" : collection->encoding()},
          {"games", games_json(*collection)}};
}

Json Collections::entry(const Request& request) {
  const Json body = request.json();
  const Fields fields(body, "the request", {"id", "number"});
  const Shared collection = find(fields.text("id"));
  const int64_t number = fields.integer("number", 1, 1, Collection::kMaxEntries);
  Json json = study_json(collection->game(number));
  const Collection::Entry& listed = collection->entry(number);
  std::vector<std::string> warnings = listed.warnings;
  if (!listed.fault.empty())
    warnings.insert(warnings.begin(), for_page(listed.fault) + ". The game is shown up to there");
  json["warnings"] = warnings;
  return json;
}

Json Collections::survey(const Request& request) {
  const Json body = request.json();
  const Fields fields(body, "the request", PostedGame::keys({"id"}));
  const PostedGame game(fields);
  const auto [moves, entries] = find(fields.text("id"))->survey(game.board());
  Json json{{"games", entries.size()}, {"moves", Json::array()}, {"entries", Json::array()}};
  for (const Collection::Tally& tally : moves) {
    json["moves"].push_back(move_json(game.board(), tally.move));
    json["moves"].back().update(
        {{"games", tally.games},
         {"wins",
          std::vector(tally.wins.begin(), tally.wins.begin() + game.board().info().seats())},
         {"draws", tally.draws}});
  }
  for (const auto& [number, turns] : entries)
    json["entries"].push_back({{"number", number}, {"turns", turns}});
  return json;
}

std::pair<Collections::Shared, Collection::Changes> Collections::changes(const Request& request) {
  const Json body = request.json();
  const Fields fields(body, "the request", {"id", "changed"});
  const Shared collection = find(fields.text("id"));
  Collection::Changes changed;
  for (const Json& each : fields.list("changed")) {
    const Fields entry(each, "a changed entry", {"number", "pdn", "encoding"});
    changed[entry.integer("number", 1, 1, Collection::kMaxEntries)] = {
        first_game(entry.text("pdn")).record, entry.text("encoding")};
  }
  return {collection, changed};
}

Json Collections::save(const Request& request) {
  const auto [collection, changed] = changes(request);
  return {{"pdn", collection->text_with(changed)}};
}

std::string Collections::file(const Request& request) {
  const auto [collection, changed] = changes(request);
  return collection->bytes_with(changed);
}

}  // namespace kingmaker::web
