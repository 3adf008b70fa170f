#pragma once

#include "engine/rules.hpp"

namespace kingmaker::python {

/// A board as a value, with the rules that it was made by.
struct GameBoard {
  GameBoard(SharedRules made_by, std::unique_ptr<Board> position)
      : rules(std::move(made_by)), board(std::move(position)) {}
  GameBoard(const GameBoard& other) : GameBoard(other.rules, other.board->clone()) {}
  GameBoard(GameBoard&&) = default;

  SharedRules rules;
  std::unique_ptr<Board> board;
};

}  // namespace kingmaker::python
