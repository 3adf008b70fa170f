#pragma once

#include <map>
#include <string>
#include <vector>

#include "arena/rating/chart.hpp"
#include "arena/rating/ladder.hpp"
#include "nn/model.hpp"

namespace kingmaker {

struct Checkpoint {
  std::string source;  ///< The run folder or model file that the user named.
  Path path;
  Model model;

  /// Its name in the results, which holds wherever the file is moved.
  std::string key() const { return "model:" + model.fingerprint(); }
};

/// Rates the checkpoints of some runs on the ladder, and keeps the results in their folders.
class Evaluation {
 public:
  /// Each source is a run folder, a folder of runs, a model file or "shipped". Without `rules`, the
  /// game is that of the first model.
  Evaluation(const std::vector<std::string>& sources, const std::string& device, SharedRules rules);

  /// With the runs in place of each folder of runs.
  const std::vector<std::string>& sources() const { return sources_; }
  const GameInfo& game() const { return rules_->info(); }
  const std::string& anchor() const { return ladder_.anchor; }
  int64_t games_played() const { return games_played_; }

  /// Returns false if it was interrupted. The games so far are kept either way.
  bool play(double margin);
  /// The checkpoints in the order of training, then the rungs.
  std::vector<Rating> ratings() const;
  /// Tells each run which checkpoint to spare when it thins them, and returns the best of all that
  /// still exist.
  Rating mark_best(std::vector<Rating> ratings) const;

 private:
  void recall(const Path& path);
  void save() const;

  std::vector<std::string> sources_;
  std::vector<Checkpoint> checkpoints_;
  std::vector<std::string> runs_;
  SharedRules rules_;
  Ladder ladder_;
  std::map<std::string, Entrant> entrants_;
  std::vector<std::string> candidates_;
  Results results_;
  int64_t games_played_ = 0;
};

}  // namespace kingmaker
