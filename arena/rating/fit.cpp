#include "arena/rating/fit.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace kingmaker {
namespace {

constexpr double kEloPerLogit = 400 / std::numbers::ln10;
// A pairing's leverage is the share of what is known of its players' difference that it alone
// supplies. These two are for a leverage of 1, so that they do not add up over many small pairings.

/// A pairing also counts this much of an even set, which keeps a clean sweep finite and takes out
/// the bias of a fit to few games (after Firth).
constexpr double kPriorSets = 0.25;
/// The least scatter that it is credited with, however alike its sets were.
constexpr double kLeastScatter = 0.25;

double chance(double lead, int seats) { return 1 / (1 + (seats - 1) * std::exp(-lead)); }

Estimate estimate_of(double elo, double variance) {
  const double margin = kEloPerLogit * kZ95 * std::sqrt(std::max(0.0, variance));
  return {elo, std::max(elo - margin, -kEloLimit), std::min(elo + margin, kEloLimit)};
}

void add_between(Eigen::MatrixXd& matrix, int a, int b, double amount) {
  matrix(a, a) += amount;
  matrix(b, b) += amount;
  matrix(a, b) -= amount;
  matrix(b, a) -= amount;
}

double variance_between(const Eigen::MatrixXd& covariance, int a, int b) {
  return covariance(a, a) + covariance(b, b) - 2 * covariance(a, b);
}

/// The players that a chain of pairings leads to from player 0, where each link is one of `links`.
std::vector<bool> reached_by(const std::vector<std::pair<int, int>>& links, size_t players) {
  std::vector<bool> reached(players);
  reached[0] = true;
  for (bool grown = true; std::exchange(grown, false);) {
    for (const auto& [from, to] : links) {
      if (reached[from] && !reached[to]) reached[to] = grown = true;
    }
  }
  return reached;
}

/// Takes player 0, the anchor, out of a system of equations.
void pin(Eigen::MatrixXd& matrix, double diagonal) {
  matrix.row(0).setZero();
  matrix.col(0).setZero();
  matrix(0, 0) = diagonal;
}

}  // namespace

void SetSums::add(std::span<const double> sets) {
  for (const double set : sets) {
    ++count;
    sum += set;
    squares += set * set;
  }
}

RatingFit::RatingFit(const Results& results, int seats, const std::string& anchor,
                     double anchor_elo)
    : seats_(seats), anchor_elo_(anchor_elo), index_{{anchor, 0}} {
  for (const auto& entry : results) {
    for (const std::string& name : {entry.first.first, entry.first.second})
      index_.emplace(name, index_.size());
  }
  const auto players = static_cast<int>(index_.size());
  games_.resize(players);
  std::vector<std::pair<int, int>> scored_against;
  for (const auto& [pairing, sums] : results) {
    const int a = index_[pairing.first];
    const int b = index_[pairing.second];
    games_[a] += sums.count * seats;
    games_[b] += sums.count * seats;
    if (sums.sum > 0) scored_against.emplace_back(a, b);
    if (sums.sum < sums.count) scored_against.emplace_back(b, a);
  }
  has_ceiling_ = reached_by(scored_against, players);
  for (auto& [winner, loser] : scored_against) std::swap(winner, loser);
  has_floor_ = reached_by(scored_against, players);

  Eigen::VectorXd strengths = Eigen::VectorXd::Zero(players);
  Eigen::MatrixXd information(players, players);
  Eigen::MatrixXd scatter(players, players);
  Eigen::MatrixXd inverse;
  std::vector<double> leverages(results.size(), 1);
  std::vector<double> weights(results.size());
  for (int iteration = 0; iteration < 200; ++iteration) {
    Eigen::VectorXd slope = Eigen::VectorXd::Zero(players);
    information.setZero();
    scatter.setZero();
    for (size_t at = 0; const auto& [pairing, sums] : results) {
      const int a = index_[pairing.first];
      const int b = index_[pairing.second];
      const double p = chance(strengths(a) - strengths(b), seats);
      const double prior = kPriorSets * leverages[at];
      const double sets = sums.count + prior;
      const double surplus = sums.sum + prior / seats - sets * p;
      slope(a) += surplus;
      slope(b) -= surplus;
      add_between(information, a, b, weights[at] = sets * p * (1 - p));
      // The fit has drawn nearer to the sets than the truth is, by their share of the leverage.
      const double squares = sums.squares - 2 * p * sums.sum + sums.count * p * p;
      add_between(scatter, a, b,
                  std::max(squares / (1 - leverages[at] / sets), kLeastScatter * leverages[at]));
      ++at;
    }
    slope(0) = 0;
    pin(information, 1);
    inverse = information.ldlt().solve(Eigen::MatrixXd::Identity(players, players));
    const Eigen::VectorXd step = inverse * slope;
    pin(inverse, 0);
    double change = step.cwiseAbs().maxCoeff();
    strengths += step / std::max(1.0, change);
    for (size_t at = 0; const auto& [pairing, sums] : results) {
      const double leverage =
          weights[at] * variance_between(inverse, index_[pairing.first], index_[pairing.second]);
      change = std::max(change, std::abs(std::exchange(leverages[at++], leverage) - leverage));
    }
    if (change < 1e-6) break;
  }
  const Eigen::MatrixXd covariance = inverse * scatter * inverse;
  strengths_.assign(strengths.data(), strengths.data() + players);
  covariance_.assign(covariance.data(), covariance.data() + covariance.size());
  inverse /= seats;
  model_covariance_.assign(inverse.data(), inverse.data() + inverse.size());
}

Estimate RatingFit::elo(const std::string& player) const {
  const int index = index_.at(player);
  const double elo = anchor_elo_ + kEloPerLogit * strengths_[index];
  if (has_floor_[index] && has_ceiling_[index]) return estimate_of(elo, covariance(index, index));
  // Sweeps have no scatter to go by, so the bound that they do give is the model's.
  const Estimate bounds = estimate_of(elo, model_variance(index, 0));
  return {elo, has_floor_[index] ? bounds.low : -kEloLimit,
          has_ceiling_[index] ? bounds.high : kEloLimit};
}

Estimate RatingFit::lead(const Pairing& pairing) const {
  const int a = index_.at(pairing.first);
  const int b = index_.at(pairing.second);
  const double by_scatter = covariance(a, a) + covariance(b, b) - 2 * covariance(a, b);
  return estimate_of(kEloPerLogit * (strengths_[a] - strengths_[b]),
                     std::min(by_scatter, model_variance(a, b)));
}

double RatingFit::model_variance(int a, int b) const {
  const auto at = [&](int row, int column) {
    return model_covariance_[row * index_.size() + column];
  };
  return at(a, a) + at(b, b) - 2 * at(a, b);
}

Estimate RatingFit::elo_over_mean(const std::string& player) const {
  const auto players = static_cast<Eigen::Index>(index_.size());
  Eigen::VectorXd contrast =
      Eigen::VectorXd::Constant(players, -1.0 / static_cast<double>(players));
  contrast(index_.at(player)) += 1;
  const Eigen::Map<const Eigen::VectorXd> strengths(strengths_.data(), players);
  const Eigen::Map<const Eigen::MatrixXd> covariances(covariance_.data(), players, players);
  return estimate_of(kEloPerLogit * contrast.dot(strengths), contrast.dot(covariances * contrast));
}

double RatingFit::expected_score(const Pairing& pairing) const {
  return chance(strengths_[index_.at(pairing.first)] - strengths_[index_.at(pairing.second)],
                seats_);
}

double RatingFit::gain(const std::string& player, const Pairing& pairing, int sets) const {
  const int own = index_.at(player);
  const int a = index_.at(pairing.first);
  const int b = index_.at(pairing.second);
  const double link = covariance(own, a) - covariance(own, b);
  const double doubt = covariance(a, a) + covariance(b, b) - 2 * covariance(a, b);
  return link * link / (doubt + noise_of(pairing, sets)) / covariance(own, own);
}

void RatingFit::anticipate(const Pairing& pairing, int sets) {
  const auto players = static_cast<Eigen::Index>(index_.size());
  const int a = index_.at(pairing.first);
  const int b = index_.at(pairing.second);
  for (std::vector<double>* numbers : {&covariance_, &model_covariance_}) {
    Eigen::Map<Eigen::MatrixXd> matrix(numbers->data(), players, players);
    const Eigen::VectorXd link = matrix.col(a) - matrix.col(b);
    matrix -= link * link.transpose() / (link(a) - link(b) + noise_of(pairing, sets));
  }
}

double RatingFit::noise_of(const Pairing& pairing, int sets) const {
  const double p = expected_score(pairing);
  return 1 / (sets * seats_ * p * (1 - p));
}

}  // namespace kingmaker
