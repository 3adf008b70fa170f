// Matches and tournaments, from the players' texts to the results.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arena/match.hpp"
#include "players/entrant.hpp"

namespace kingmaker {

/// How many generated openings a random one is picked from, at the least.
constexpr int kRandomOpenings = 100;

/// Whether the name is this word, such as "sharp", and not that of a file.
bool means_openings(const Path& name, std::string_view word);
/// Those of a file, or the "ballots".
std::vector<Opening> listed_openings(const SharedRules& rules, const Path& name,
                                     const std::string& encoding);

/// The limits of a player that has none: `seconds` a move, unless a game clock sets its pace.
Limits fallback_limits(const TableRules& table, double seconds);

struct ContestRequest {
  std::vector<std::string> players;
  GameChoice game{};
  TableRules table{};
  /// For each match. No opening is replayed, so if there are too few it warns and plays fewer.
  std::optional<int> games{};
  Path openings{};  ///< A file, "sharp", "ballots", or empty for generated level ones.
  bool random_openings = false;
  std::optional<uint64_t> seed{};
  Path pdn{};  ///< Each game is added to this file as it ends.
  bool record_scores = false;
  std::string encoding{};
  std::optional<Sprt> sprt{};  ///< For a match only.
  const std::atomic<bool>* stop = nullptr;
  Guests guests{};
};

struct MatchReport {
  std::vector<Entrant> entrants;
  size_t planned_games = 0;
  MatchResult result{};
  std::optional<Sprt> sprt{};
  std::vector<std::string> seat_names{};
};

/// One player for each seat, or two, of which the second fills the rest. `on_game` is called after
/// each game, from any thread but one at a time.
MatchReport run_match(const ContestRequest& request, const Notices& notices = {},
                      const std::function<void(const MatchReport&)>& on_game = {});

struct Standing {
  std::string name;
  Estimate elo{0, -kEloLimit, kEloLimit};
  int games = 0;
  int wins = 0;                            ///< In the games where it had one seat...
  int seats = 0;                           ///< ...and the number of those.
  std::map<std::string, double> scores{};  ///< Against each opponent.
};

struct TournamentReport {
  int seats;
  std::vector<Standing> standings;  ///< The best first.
};

/// A round robin. With more than two seats, each player has one against each other in the rest.
TournamentReport run_tournament(const ContestRequest& request, const Notices& notices = {});

}  // namespace kingmaker
