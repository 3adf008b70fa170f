#pragma once

#include <optional>

#include "engine/rules.hpp"
#include "io/notices.hpp"

namespace kingmaker {

/// The rules with endgame tables from the user's cache folder, built if
/// need be. Null for a game that has none.
SharedRules rules_with_tables(const Rules& rules, int pieces, const Notices& notices = {},
                              bool build_large = false);
/// With the tables that players use unasked.
SharedRules rules_with_tables(const Rules& rules);

/// The size of the smallest tables that could hold a position of draughts.
int pieces_on(const Board& board);

/// What the tables say of a position, for its mover.
struct TableAnswer {
  std::string value;  ///< "win", "draw" or "loss".
  int plies = 0;
  std::optional<std::string> move{};  ///< The best, unless the game is over.
};

/// Empty if the position has too many pieces for the tables of `informed`.
std::optional<TableAnswer> look_up(const Rules& informed, std::string_view fen);

/// $KINGMAKER_CACHE, else $XDG_CACHE_HOME/kingmaker, else ~/.cache/kingmaker.
Path cache_folder();

}  // namespace kingmaker
