#include "players/clock.hpp"

#include <algorithm>

namespace kingmaker {

double time_for_move(double left, double increment, int moves_to_go) {
  constexpr int kMovesAhead = 20;
  constexpr double kReserve = 0.02;  // for the delays of a busy machine
  const int moves = moves_to_go > 0 ? std::min(moves_to_go, kMovesAhead) : kMovesAhead;
  const double usable = std::max(left - kReserve, left / 10);
  return std::max(1e-6, std::min(usable / moves + increment, usable / 2));
}

}  // namespace kingmaker
