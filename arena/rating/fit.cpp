#include "arena/rating/fit.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace kingmaker {
namespace {

constexpr double kEloPerLogit = 400 / std::numbers::ln10;
/// Each pairing also counts this much of an even set, which keeps a clean sweep finite.
constexpr double kPriorSets = 0.1;
/// The least scatter that a pairing is credited with, however alike its sets were.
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
  for (const auto& [pairing, sums] : results) {
    games_[index_[pairing.first]] += sums.count * seats;
    games_[index_[pairing.second]] += sums.count * seats;
  }

  Eigen::VectorXd strengths = Eigen::VectorXd::Zero(players);
  Eigen::MatrixXd information(players, players);
  Eigen::MatrixXd scatter(players, players);
  for (int iteration = 0; iteration < 200; ++iteration) {
    Eigen::VectorXd slope = Eigen::VectorXd::Zero(players);
    information.setZero();
    scatter.setZero();
    for (const auto& [pairing, sums] : results) {
      const int a = index_[pairing.first];
      const int b = index_[pairing.second];
      const double p = chance(strengths(a) - strengths(b), seats);
      const double surplus = sums.sum + kPriorSets / seats - (sums.count + kPriorSets) * p;
      slope(a) += surplus;
      slope(b) -= surplus;
      add_between(information, a, b, (sums.count + kPriorSets) * p * (1 - p));
      add_between(scatter, a, b,
                  std::max(sums.squares - 2 * p * sums.sum + sums.count * p * p, kLeastScatter));
    }
    slope(0) = 0;
    pin(information, 1);
    const Eigen::VectorXd step = information.ldlt().solve(slope);
    const double longest = step.cwiseAbs().maxCoeff();
    strengths += step / std::max(1.0, longest);
    if (longest < 1e-9) break;
  }
  pin(scatter, 0);
  const Eigen::MatrixXd inverse =
      information.ldlt().solve(Eigen::MatrixXd::Identity(players, players));
  const Eigen::MatrixXd covariance = inverse * scatter * inverse;
  strengths_.assign(strengths.data(), strengths.data() + players);
  covariance_.assign(covariance.data(), covariance.data() + covariance.size());
}

Estimate RatingFit::elo(const std::string& player) const {
  const int index = index_.at(player);
  return estimate_of(anchor_elo_ + kEloPerLogit * strengths_[index], covariance(index, index));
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
  const double p = expected_score(pairing);
  const double noise = 1 / (sets * seats_ * p * (1 - p));
  const double link = covariance(own, a) - covariance(own, b);
  const double doubt = covariance(a, a) + covariance(b, b) - 2 * covariance(a, b);
  return link * link / (doubt + noise) / covariance(own, own);
}

}  // namespace kingmaker
