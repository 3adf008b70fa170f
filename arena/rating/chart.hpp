// Ratings and error rates as CSV, and as plots against training time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stats/statistics.hpp"

namespace kingmaker {

struct Rating {
  std::string name;
  Estimate elo;
  int games = 0;
  std::string run{};                     ///< Empty for a rung.
  double seconds = 0;                    ///< Of training.
  bool given = false;                    ///< An opponent that the user named, and no rung.
  std::optional<Estimate> error_rate{};  ///< Of a checkpoint, on a file of problems.
};

/// Throws if STEM.csv or STEM.svg holds something that the functions below did not make.
void require_own_charts(const std::string& stem);
void require_own_error_charts(const std::string& stem);

std::string ratings_csv(const std::vector<Rating>& ratings);

/// One curve with its band for each run, over a line for each rung in view.
std::string ratings_svg(const std::vector<Rating>& ratings, const std::string& title);

std::string errors_csv(const std::vector<Rating>& ratings);
std::string errors_svg(const std::vector<Rating>& ratings, const std::string& title);

}  // namespace kingmaker
