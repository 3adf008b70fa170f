// Where a run's games come from.
#pragma once

#include <algorithm>
#include <atomic>
#include <optional>

#include "nn/model.hpp"
#include "nn/networks.hpp"
#include "selfplay/selfplay.hpp"
#include "train/settings.hpp"

namespace kingmaker {

struct Order {
  int games = 0;
  uint64_t seed = 0;
  double guidance = 0;
  bool keep_part = false;  ///< If it is stopped, it yields the games that have ended by then.
};

/// How far behind the learner the games of other processes were.
struct Lag {
  int rounds = 0;  ///< The age of the oldest network whose games were kept.
  int64_t dropped_games = 0;

  Lag merged(const Lag& other) const {
    return {std::max(rounds, other.rounds), dropped_games + other.dropped_games};
  }
};

struct Delivery {
  Harvest harvest{};
  std::optional<Lag> lag{};
};

class Supply {
 public:
  virtual ~Supply() = default;

  /// At least the games ordered, unless `stop` is raised first. `model` is the newest.
  virtual std::optional<Delivery> gather(const Model& model, const Order& order,
                                         const std::atomic<bool>& stop) = 0;
};

/// Self-play on the threads of the current TBB arena.
class LocalSupply final : public Supply {
 public:
  LocalSupply(SharedRules rules, const Settings& settings, Placement placement,
              GameOrder order = GameOrder::kAsEnded);

  std::optional<Delivery> gather(const Model& model, const Order& order,
                                 const std::atomic<bool>& stop) override;

 private:
  Settings settings_;
  Placement placement_;
  SelfPlay singly_;
  SelfPlay in_batches_;
};

/// Throws if the device is missing.
Placement placement_of(const Settings& settings);
EvaluatorSource selfplay_network(const Model& model, const Settings& settings,
                                 const Placement& placement);

}  // namespace kingmaker
