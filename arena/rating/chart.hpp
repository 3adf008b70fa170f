// Ratings as CSV, and as a plot of Elo against training time.
#pragma once

#include <string>
#include <vector>

#include "arena/statistics.hpp"

namespace kingmaker {

struct Rating {
  std::string name;
  Estimate elo;
  int games = 0;
  std::string run{};   ///< Empty for a rung.
  double seconds = 0;  ///< Of training.
};

/// Throws if STEM.csv or STEM.svg holds something that the functions below did not make.
void require_own_charts(const std::string& stem);

std::string ratings_csv(const std::vector<Rating>& ratings);

/// One curve with its band for each run, over a line for each rung in view.
std::string ratings_svg(const std::vector<Rating>& ratings, const std::string& title);

}  // namespace kingmaker
