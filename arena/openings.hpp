#pragma once

#include <string>
#include <vector>

#include "engine/files.hpp"
#include "engine/rules.hpp"

namespace kingmaker {

struct Opening {
  std::string fen{};  ///< Empty for the start of the game.
  std::vector<int> moves{};

  std::unique_ptr<Board> board(const Rules& rules) const;
};

/// `count` openings that reach different positions, none of them lopsided, and the same every
/// time. All are equally long, so that none runs into another, and as short as their number
/// allows. There are fewer only if the game has no more.
std::vector<Opening> generate_openings(const Rules& rules, int count);

/// Reads PDN, or one opening a line: a position, moves, or a position and then moves. "#" begins
/// a comment. Openings that reach the same position count once. Throws with the line at fault.
std::vector<Opening> parse_openings(const SharedRules& rules, std::string_view bytes,
                                    bool surely_pdn = false, const std::string& encoding = "");
std::vector<Opening> read_openings(const SharedRules& rules, const Path& path,
                                   const std::string& encoding = "");

}  // namespace kingmaker
