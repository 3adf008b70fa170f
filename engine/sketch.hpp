// A position of any game with a grid, as a front end can draw it. It is read from the features.
#pragma once

#include <string>
#include <vector>

#include "engine/board.hpp"

namespace kingmaker {

struct SketchCell {
  std::string name;   ///< Its column's letter and its row from the bottom: "a1".
  int seat = -1;      ///< Whose piece is on it, or -1.
  int kind = 0;       ///< Which of that seat's planes it is on.
  bool used = false;  ///< A cell without features is no part of the board.
};

/// The cells of the game's grid, row by row from the top. Empty for a game without one, or with a
/// look of its own. The planes are shared out evenly among the seats, from the mover on, and any
/// that are left over are no pieces.
std::vector<SketchCell> sketch_of(const Board& board);

/// The places that a move visits: its own route if the game gives one, and else in the sketch the
/// cell that it leaves, if any, and the one where it lands. Empty if that cannot be told.
std::vector<std::string> places_of(const Board& board, int move);

}  // namespace kingmaker
