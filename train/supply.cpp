#include "train/supply.hpp"

#include "nn/native.hpp"
#include "nn/networks.hpp"

namespace kingmaker {
namespace {

constexpr int kFirstBatchOnCpu = 2;
constexpr int kFirstBatchOnGpu = 32;

/// A teacher may be of another kind than the run's own network.
bool needs_batches(const Model& model, const Settings& settings) {
  return settings.evaluator == "torch" || model.architecture.residual();
}

}  // namespace

Placement placement_of(const Settings& settings) {
  return choose_placement(settings.device, settings.precision, settings.batched(),
                          settings.local_rank);
}

EvaluatorSource selfplay_network(const Model& model, const Settings& settings,
                                 const Placement& placement) {
  return needs_batches(model, settings) ? torch_network(model, placement) : native_network(model);
}

LocalSupply::LocalSupply(SharedRules rules, const Settings& settings, Placement placement,
                         GameOrder order)
    : settings_(settings),
      placement_(std::move(placement)),
      singly_(rules, settings.episode, 1),
      in_batches_(std::move(rules), settings.episode, settings.games_in_flight,
                  placement_.on_cpu() ? kFirstBatchOnCpu : kFirstBatchOnGpu, order) {}

std::optional<Delivery> LocalSupply::gather(const Model& model, const Order& order,
                                            const std::atomic<bool>& stop) {
  SelfPlay& selfplay = needs_batches(model, settings_) ? in_batches_ : singly_;
  Harvest harvest = selfplay.play_some(selfplay_network(model, settings_, placement_), order.games,
                                       order.seed, stop, order.guidance);
  if (harvest.games < order.games && !order.keep_part) return std::nullopt;
  return Delivery{std::move(harvest)};
}

}  // namespace kingmaker
