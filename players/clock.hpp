#pragma once

namespace kingmaker {

/// The time to spend on one move with `left` on a game clock.
double time_for_move(double left, double increment, int moves_to_go = 0);

}  // namespace kingmaker
