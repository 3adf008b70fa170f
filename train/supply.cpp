#include "train/supply.hpp"

#include "nn/native.hpp"
#include "nn/networks.hpp"

namespace kingmaker {

Placement placement_of(const Settings& settings) {
  return choose_placement(settings.device, settings.precision, settings.batched(),
                          settings.local_rank);
}

EvaluatorSource selfplay_network(const Model& model, const Settings& settings,
                                 const Placement& placement) {
  return settings.batched() ? torch_network(model, placement) : native_network(model);
}

LocalSupply::LocalSupply(SharedRules rules, const Settings& settings, Placement placement)
    : settings_(settings),
      placement_(std::move(placement)),
      selfplay_(std::move(rules), settings.episode,
                settings.batched() ? settings.games_in_flight : 1) {}

std::optional<Delivery> LocalSupply::gather(const Model& model, const Order& order,
                                            const std::atomic<bool>& stop) {
  Harvest harvest = selfplay_.play_some(selfplay_network(model, settings_, placement_), order.games,
                                        order.seed, stop, order.guidance);
  if (harvest.games < order.games && !order.keep_part) return std::nullopt;
  return Delivery{std::move(harvest)};
}

}  // namespace kingmaker
