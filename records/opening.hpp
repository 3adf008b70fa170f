#pragma once

#include <string>
#include <vector>

#include "engine/rules.hpp"

namespace kingmaker {

struct Opening {
  std::string fen{};  ///< Empty for the start of the game.
  std::vector<int> moves{};

  std::unique_ptr<Board> board(const Rules& rules) const;
};

}  // namespace kingmaker
