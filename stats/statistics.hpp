// What a match proves. Games from one opening are not independent, so the unit is the set: one
// opening played with every rotation of the seats, which for two players is a pair.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace kingmaker {

/// A figure and its 95% interval.
struct Estimate {
  double mean = 0;
  double low = 0;
  double high = 0;
};

constexpr double kZ95 = 1.959964;
/// Stands for "no bound" where a number is needed, as on the far side of a clean sweep.
constexpr double kEloLimit = 9999;
/// A sequential test at 5% error each way stops at plus or minus this log-likelihood ratio.
constexpr double kSprtBound = 2.944439;

/// The value that Student's t stays below with the chance `level`, which is above a half.
double student_quantile(double level, double freedom);

/// The mean of scores from 0 to 1, with Student's interval. Where nearly all are equal that would
/// shrink to nothing, so it is widened to what so few exceptions can rule out.
Estimate mean_score(std::span<const double> sets);

/// Wilson's interval for a proportion.
Estimate proportion(int64_t hits, int64_t trials);

/// The Elo lead over equal opponents in the other seats that gives this score.
double elo_of(double score, int seats = 2);
double score_of(double elo, int seats = 2);
/// The Elo of a match. A clean sweep is put a quarter of a game short of perfect.
Estimate elo_of(const Estimate& score, int games, int seats);

/// How many pairs scored 0, 1/2, 1, 3/2 and 2 points.
using PairCounts = std::array<int64_t, 5>;
PairCounts count_pairs(std::span<const double> sets);

/// The generalised log-likelihood ratio of logistic Elo `elo1` against `elo0`.
double log_likelihood_ratio(const PairCounts& pairs, double elo0, double elo1);

}  // namespace kingmaker
