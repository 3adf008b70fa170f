// A position as any front end can draw it. docs/adding-a-game.md explains it to a game's author.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace kingmaker {

class Board;

struct Drawing {
  /// A place on the board, by its centre. One unit is one cell, the origin is the middle of the
  /// board, and y grows downwards.
  struct Cell {
    std::string name;
    double x;
    double y;
    std::string title{};  ///< For a screen reader, if the name will not do.
    double height = 1;
    int home = -1;  ///< The seat that starts there, if that should show.
  };

  struct Piece {
    std::string cell;
    int seat;
    int kind = 0;   ///< Any but the first is drawn with a crown.
    int count = 1;  ///< Of the stones in a pit, or of the pieces in a hand.
  };

  /// Something that a move does besides taking a piece along its route.
  struct Effect {
    std::string text;
    std::vector<std::string> from{};  ///< The cells whose stones it carries off...
    std::string to{};                 ///< ...and where to.
  };

  /// "points" on lines, a "grid", a grid in whose columns pieces "drop", the dark "squares" of a
  /// board, "holes" for pegs, or "pits" for stones.
  std::string style = "points";
  double width = 0;
  double height = 0;
  std::vector<Cell> cells{};  ///< None for a game that has only its diagram.
  std::vector<std::array<std::string, 2>> lines{};
  std::vector<Piece> pieces{};
  std::vector<std::string> kinds{""};  ///< What the pieces are called.
  std::vector<int> turns{};            ///< By seat, the degrees that turn it to the bottom, if any.
  /// Where a chain of hops may take any way and stop anywhere: from, over and to of each hop.
  std::vector<std::array<std::string, 3>> hops{};
  std::vector<std::string> marked{};  ///< The cells that have won the game.
};

/// Read from the features of a game with a grid. The planes are shared out evenly among the seats,
/// from the mover on, and any that are left over are no pieces.
Drawing draw_grid(const Board& board);

/// The places that a move visits: its own route if the game gives one, and else in the drawing the
/// cell that it leaves, if any, and the one where it lands. Empty if that cannot be told.
std::vector<std::string> places_of(const Board& board, int move);

}  // namespace kingmaker
