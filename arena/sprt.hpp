#pragma once

#include <string>

#include "arena/match.hpp"

namespace kingmaker {

/// A sequential test of one Elo difference against another.
struct Sprt {
  double elo0;
  double elo1;
  std::string verdict = "undecided";  ///< Or "H0" or "H1".
  double ratio = 0;

  /// Reads "0,10".
  static Sprt parse(const std::string& text);
  /// The first crossing decides, whatever the games that were still in progress add.
  bool decided_by(const MatchResult& result);
};

}  // namespace kingmaker
