#include "train/supply.hpp"

#include <future>

#include "io/error.hpp"
#include "nn/native.hpp"
#include "train/sample_folder.hpp"

namespace kingmaker {
namespace {

constexpr double kStepsOnSavedSamples = 32;

/// A call of LibTorch has a price of its own, so only a network that is slow begins very small.
int first_batch(const Architecture& network, const Placement& placement) {
  constexpr int kUsual = 32;
  constexpr int kWorkOfACall = 16'384;
  if (!placement.on_cpu() || !network.residual()) return kUsual;
  return std::clamp(kWorkOfACall / (network.blocks * network.channels * network.channels), 2,
                    kUsual);
}

/// A teacher may be of another kind than the run's own network.
bool needs_batches(const Model& model, const Settings& settings) {
  return settings.evaluator == "torch" || model.architecture.residual();
}

/// The round's first player packs the weights, which would cost the learner most of a step.
EvaluatorSource packed_on_demand(const Model& model) {
  const auto pack = [model] { return native_network(model); };
  return [network = std::async(std::launch::deferred, pack).share()] { return network.get()(); };
}

}  // namespace

Placement placement_of(const Settings& settings) {
  return choose_placement(settings.device, settings.precision,
                          settings.batched() || settings.gpu_learns_faster, settings.local_rank);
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
                  first_batch(settings.network, placement_), order) {}

void LocalSupply::order(const Model& model, const Order& order) {
  const bool batched = needs_batches(model, settings_);
  rounds_.push_back(batched ? &in_batches_ : &singly_);
  rounds_.back()->order(batched ? torch_network(model, placement_) : packed_on_demand(model),
                        order.games, order.seed, order.guidance);
}

bool LocalSupply::work(const Enough& enough) {
  return singly_.work(enough) || in_batches_.work(enough);
}

Delivery LocalSupply::take() {
  Delivery delivery{rounds_.front()->take()};
  rounds_.pop_front();
  return delivery;
}

void TaughtSupply::order(const Model& model, const Order& order) {
  teacher_.config = model.config;  // other ranks play by the settings of the model that they get
  players_->order(model.trained.positions < positions_ ? teacher_ : model, order);
}

SavedSupply::SavedSupply(const Settings& settings, const GameInfo& game)
    : round_samples_(kStepsOnSavedSamples * settings.learner.batch) {
  const std::string& folder = settings.learner.data;
  if (!std::filesystem::exists(folder))
    throw Error("there are no samples in {}; say where they are with --data", folder);
  size_t bytes = 0;
  SampleFolder(folder).read(game, [&](Samples samples) {
    if ((bytes += samples.bytes()) >> 20 >= static_cast<size_t>(settings.replay.megabytes)) {
      throw UsageError("the samples in {} take more than replay.megabytes, which is {}", folder,
                       settings.replay.megabytes);
    }
    samples_.add(std::move(samples));
  });
}

}  // namespace kingmaker
