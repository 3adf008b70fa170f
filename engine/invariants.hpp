// What every game has to satisfy, checked over random play.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/rules.hpp"

namespace kingmaker {

struct Failure {
  std::string check;  ///< Such as "key".
  std::string explanation;
  std::string fen{};    ///< Of the position that shows it.
  std::string moves{};  ///< That lead there from the start.
};

struct GameCheck {
  std::vector<Failure> failures{};  ///< The first of each check.
  int64_t games = 0;
  int64_t positions = 0;

  void fail(const std::string& check, std::string explanation, const Board* board);
};

/// Plays random games until `positions` have been checked. Each that ends goes to `on_game`.
GameCheck check_invariants(const Rules& rules, int64_t positions, uint64_t seed,
                           const std::function<void(const Board&, GameCheck&)>& on_game = {});

}  // namespace kingmaker
