#include "players/entrant.hpp"

#include "engine/search/simple_players.hpp"

namespace kingmaker {

std::unique_ptr<Player> make_rollout_player(const Rules& rules) {
  return make_tree_player(rules, nullptr, yardstick_settings());
}

Entrant random_entrant() { return {"random", make_random_player}; }

Entrant rollout_entrant(const SharedRules& rules, int simulations) {
  return {fmt::format("rollout,sims={}", simulations),
          [rules] { return make_rollout_player(*rules); },
          {.nodes = static_cast<uint64_t>(simulations)}};
}

Entrant baseline_entrant(const SharedRules& rules, int depth) {
  return {fmt::format("baseline,depth={}", depth),
          [rules] { return rules->baseline({.hash_megabytes = 2}); },
          {.depth = depth}};
}

std::vector<Entrant> one_against_all(const Rules& rules, const Entrant& one,
                                     const Entrant& others) {
  std::vector<Entrant> entrants(rules.info().seats(), others);
  entrants[0] = one;
  return entrants;
}

}  // namespace kingmaker
