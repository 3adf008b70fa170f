#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/rules.hpp"
#include "io/files.hpp"

namespace kingmaker {

struct Opening {
  std::string fen{};  ///< Empty for the start of the game.
  std::vector<int> moves{};
  uint64_t dice = 0;  ///< In a game with chance, openings may differ in their luck alone.

  std::unique_ptr<Board> board(const Rules& rules) const;
};

/// The name of the last position of a game so far that has one. Empty if none has.
std::string opening_name(const Rules& rules, const Board& board);

/// Whether the game reads the text as a position, and does not as a first move.
bool is_position(const Rules& rules, std::string_view text);

/// Whether a line of the text begins as a tag does.
bool has_pdn_tags(const std::string& text);

/// Reads PDN, or one opening a line: a position, moves, or a position and then moves. "#" begins
/// a comment. Openings that reach the same position count once. Throws with the line at fault.
std::vector<Opening> parse_openings(const SharedRules& rules, std::string_view bytes,
                                    bool surely_pdn = false, const std::string& encoding = "");
/// One such line, without a comment.
Opening parse_opening(const Rules& rules, std::string line);
std::vector<Opening> read_openings(const SharedRules& rules, const Path& path,
                                   const std::string& encoding = "");

}  // namespace kingmaker
