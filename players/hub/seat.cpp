#include "players/hub/seat.hpp"

#include <algorithm>
#include <utility>

#include "engine/catalog.hpp"
#include "io/text.hpp"
#include "players/hub/client.hpp"
#include "players/hub/message.hpp"

namespace kingmaker {

HubSeat::HubSeat(PlayerSpec spec, GameChoice game, const Limits& fallback, Notices notices)
    : spec_(std::move(spec)),
      game_(std::move(game)),
      fallback_(fallback),
      notices_(std::move(notices)) {
  take(spec_, choose_rules(game_, {spec_}));
}

void HubSeat::take(PlayerSpec spec, SharedRules rules) {
  require_hub_dialect(*rules);
  entrant_ = make_entrant(spec, rules, fallback_, notices_);
  spec_ = std::move(spec);
  rules_ = std::move(rules);
}

/// The present one first.
std::vector<SharedRules> HubSeat::games() const {
  std::vector<SharedRules> all{rules_};
  if (spec_.model || game_.game) return all;
  for (const std::string& name : game_names()) {
    const SharedRules rules = make_rules(name);
    if (rules->hub_dialect() != nullptr && name != rules_->info().name) all.push_back(rules);
  }
  return all;
}

std::vector<std::string> HubSeat::variant_names() const {
  std::vector<std::string> names;
  for (const SharedRules& rules : games())
    std::ranges::copy(rules->hub_dialect()->variant_names(), std::back_inserter(names));
  return names;
}

bool HubSeat::offers(const std::string& name) const {
  if (name == "model") return spec_.is_network();
  const std::string key = name == "tables" ? "tablebase" : name;
  return (name == "hash" || name == "threads" || name == "tables") &&
         std::ranges::count(spec_.own_options(rules_->info()), key) > 0;
}

std::vector<std::string> HubSeat::declarations() const {
  std::vector<std::string> lines;
  if (const std::vector<std::string> names = variant_names(); !names.empty()) {
    lines.push_back(fmt::format("param name=variant value={} type=enum values={}", names[0],
                                hub_quoted(join(names, " "))));
  }
  const auto declare = [&](const std::string& name, const std::string& key,
                           const std::string& usual, const std::string& type) {
    if (!offers(name)) return;
    const std::string value = spec_.given.contains(key) ? spec_.given.at(key) : usual;
    lines.push_back(fmt::format("param name={} value={} type={}", name, value, type));
  };
  declare("hash", "hash", std::to_string(AlphaBetaSettings().hash_megabytes),
          fmt::format("int min=1 max={}", kMostHashMegabytes));
  declare("threads", "threads", "1", fmt::format("int min=1 max={}", kMostSearchThreads));
  declare("model", "", hub_quoted(spec_.source), "string");
  declare("tables", "tablebase", "auto", "enum values=\"auto off 2 3 4 5 6\"");
  return lines;
}

bool HubSeat::set(const std::string& name, const std::string& value) {
  if (name == "variant") {
    refused_variant_ = value;
    for (const SharedRules& rules : games()) {
      if (std::ranges::count(rules->hub_dialect()->variant_names(), value) == 0) continue;
      if (rules != rules_) take(spec_, rules);
      refused_variant_.reset();
      return variant_named_ = true;
    }
    throw Error("the variant must be {}, not '{}'", join(variant_names(), " or "), excerpt(value));
  }
  if (!offers(name)) return false;
  PlayerSpec spec = spec_;
  SharedRules rules = rules_;
  if (name == "model") {
    const PlayerSpec named = PlayerSpec::of_path(value, notices_);
    std::tie(spec.kind, spec.source, spec.model) = std::tie(named.kind, named.source, named.model);
    if (spec.model && !variant_named_) rules = choose_rules(game_, {spec});
  } else if (name != "tables") {
    spec.set(name, value);
  } else if (value == "auto") {
    spec.given.erase("tablebase");
    spec.table_pieces.reset();
  } else {
    spec.set("tablebase", value == "0" ? "off" : value);
  }
  take(std::move(spec), std::move(rules));
  return true;
}

Entrant HubSeat::analyst() const {
  return make_entrant(for_analysis(spec_, *rules_), rules_, fallback_, notices_);
}

void HubSeat::require_game() const {
  if (refused_variant_)
    throw Error("there is no game to play, since '{}' is no variant here",
                excerpt(*refused_variant_));
}

bool HubSeat::fit(std::string_view position) {
  const auto fits = [&](const SharedRules& rules) {
    return rules->hub_dialect()->position_text(*rules->start()).size() == position.size();
  };
  if (variant_named_ || fits(rules_)) return false;
  const std::vector<SharedRules> all = games();
  const auto found = std::ranges::find_if(all, fits);
  if (found != all.end()) take(spec_, *found);
  return found != all.end();
}

}  // namespace kingmaker
