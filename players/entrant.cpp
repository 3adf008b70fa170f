#include "players/entrant.hpp"

#include "engine/search/simple_players.hpp"
#include "nn/native.hpp"
#include "players/models.hpp"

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

Entrant reference_entrant(const SharedRules& rules, int simulations) {
  return {fmt::format("reference,sims={}", simulations),
          [rules, network = native_network(reference_model(rules->info()))] {
            return make_tree_player(*rules, network(), yardstick_settings());
          },
          {.nodes = static_cast<uint64_t>(simulations)}};
}

std::vector<Entrant> one_against_all(const Rules& rules, const Entrant& one,
                                     const Entrant& others) {
  std::vector<Entrant> entrants(rules.info().seats(), others);
  entrants[0] = one;
  return entrants;
}

}  // namespace kingmaker
