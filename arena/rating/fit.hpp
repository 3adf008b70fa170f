#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "stats/statistics.hpp"

namespace kingmaker {

/// The sets that one player played against another, who filled every other seat.
struct SetSums {
  int count = 0;
  double sum = 0;  ///< Of the first player's scores.
  double squares = 0;

  void add(std::span<const double> sets);
};

using Pairing = std::pair<std::string, std::string>;
using Results = std::map<Pairing, SetSums>;

/// Ratings fitted to all results at once, by maximum likelihood under Davidson's model with the
/// draw parameter that makes the expected score logistic in the Elo difference. Real draw rates
/// differ from the model's and the games of a set are not independent, so the intervals come from
/// the scatter of the sets themselves (the sandwich estimator).
class RatingFit {
 public:
  /// Every player must be linked to `anchor` by results. Its rating is exactly `anchor_elo`.
  RatingFit(const Results& results, int seats, const std::string& anchor, double anchor_elo);

  bool rates(const std::string& player) const { return index_.contains(player); }
  /// The interval has an open end if only clean sweeps link the player to the anchor on that side.
  Estimate elo(const std::string& player) const;
  /// That of the first player over the second, which may be known far better than either rating.
  Estimate lead(const Pairing& pairing) const;
  /// Relative to the mean of all players, so that the anchor has an interval like the others.
  Estimate elo_over_mean(const std::string& player) const;
  int games(const std::string& player) const { return games_[index_.at(player)]; }
  double expected_score(const Pairing& pairing) const;
  /// The share of `player`'s variance that `sets` more of a pairing would be expected to remove.
  double gain(const std::string& player, const Pairing& pairing, int sets) const;

  /// Narrows the intervals as those sets would be expected to.
  void anticipate(const Pairing& pairing, int sets);

 private:
  double noise_of(const Pairing& pairing, int sets) const;
  double covariance(int a, int b) const { return covariance_[a * index_.size() + b]; }
  /// Of the difference of two players, if games were independent and never drawn.
  double model_variance(int a, int b) const;

  int seats_;
  double anchor_elo_;
  std::map<std::string, int> index_;
  std::vector<int> games_;
  std::vector<double> strengths_;  // in natural-log odds over the anchor
  std::vector<double> covariance_;
  std::vector<double> model_covariance_;
  std::vector<bool> has_floor_;
  std::vector<bool> has_ceiling_;
};

}  // namespace kingmaker
