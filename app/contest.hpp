// What match, tournament and play share: table rules, openings and the file of games.
#pragma once

#include <vector>

#include "app/command.hpp"
#include "arena/match.hpp"

namespace kingmaker {

/// How many generated openings --random-opening picks from, at the least.
constexpr int kRandomOpenings = 100;

std::vector<Option> table_options();
TableRules table_rules(const Arguments& arguments, const Rules& rules);

/// The options of match and tournament, table rules and game aside.
std::vector<Option> contest_options();

/// The limits of a player that has none: `seconds` a move, unless a game clock sets its pace.
Limits fallback_limits(const TableRules& table, double seconds);

/// Enough openings for --games, or for `default_games`. None is ever replayed, so if there are too
/// few it warns and the match is shorter.
std::vector<Opening> choose_openings(const Arguments& arguments, const SharedRules& rules,
                                     int default_games);

/// Sets up Ctrl-C, the report of forfeits, and the writing of each game to --pdn as it ends.
MatchOptions match_options(const Arguments& arguments, const Rules& rules,
                           std::function<void(const MatchResult&)> on_game);

}  // namespace kingmaker
