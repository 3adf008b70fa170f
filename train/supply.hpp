// Where a run's games come from.
#pragma once

#include <algorithm>
#include <atomic>
#include <deque>
#include <optional>

#include "nn/model.hpp"
#include "nn/networks.hpp"
#include "selfplay/selfplay.hpp"
#include "train/replay.hpp"
#include "train/settings.hpp"

namespace kingmaker {

struct Order {
  int games = 0;
  uint64_t seed = 0;
  double guidance = 0;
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
  PlayedGames played{};
  std::optional<Lag> lag{};
  double old_samples = 0;  ///< To be learned from, beyond what its own games earn.
};

/// Rounds are taken in the order in which they were ordered. Nothing here waits.
class Supply {
 public:
  virtual ~Supply() = default;
  virtual void order(const Model& model, const Order& order) = 0;
  /// As SelfPlay::work(), for a supply that needs this process's threads.
  virtual bool work(const Enough& /*enough*/) { return false; }
  /// Whether the oldest round has at least the games that were ordered.
  virtual bool ready() = 0;
  /// Ends the oldest round, with what it has.
  virtual Delivery take() = 0;
};

/// Self-play in this process.
class LocalSupply : public Supply {
 public:
  LocalSupply(SharedRules rules, const Settings& settings, Placement placement,
              GameOrder order = GameOrder::kAsEnded);
  void order(const Model& model, const Order& order) override;
  bool work(const Enough& enough) override;
  bool ready() override { return rounds_.front()->ready(); }
  Delivery take() override;

 private:
  Settings settings_;
  Placement placement_;
  SelfPlay singly_;
  SelfPlay in_batches_;
  std::deque<SelfPlay*> rounds_;
};

/// Has a teacher play in the place of a model that has learned from fewer than some positions.
class TaughtSupply final : public Supply {
 public:
  TaughtSupply(Supply& players, Model teacher, int64_t positions)
      : players_(&players), teacher_(std::move(teacher)), positions_(positions) {}
  void order(const Model& model, const Order& order) override;
  bool work(const Enough& enough) override { return players_->work(enough); }
  bool ready() override { return players_->ready(); }
  Delivery take() override { return players_->take(); }

 private:
  Supply* players_;
  Model teacher_;
  int64_t positions_;
};

/// The samples of `learner.data`. A round plays no games, and is some more steps on those.
class SavedSupply final : public Supply {
 public:
  /// Throws if they are missing, damaged or too many.
  SavedSupply(const Settings& settings, const GameInfo& game);
  const ReplayWindow& samples() const { return samples_; }
  void order(const Model& /*model*/, const Order& /*order*/) override {}
  bool ready() override { return true; }
  Delivery take() override { return {.old_samples = round_samples_}; }

 private:
  ReplayWindow samples_;
  double round_samples_;
};

/// Throws if the device is missing.
Placement placement_of(const Settings& settings);
EvaluatorSource selfplay_network(const Model& model, const Settings& settings,
                                 const Placement& placement);

}  // namespace kingmaker
