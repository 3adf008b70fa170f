// The one factory of players.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "io/error.hpp"
#include "players/book.hpp"
#include "players/spec.hpp"

namespace kingmaker {

/// A competitor: how to make one player for each thread, and how long it may think.
struct Entrant {
  std::string name;
  std::function<std::unique_ptr<Player>()> make;
  Limits limits{};
  int table_pieces = 0;  ///< Of the endgame tables that it uses.
  /// Above 1, its network is relayed, and it wants so many games in a Relay to fill its batches.
  int games_at_once = 1;
};

/// Thrown by Player::think when the player loses this game but may be asked to play the next.
class Forfeit : public Error {
 public:
  using Error::Error;
};

/// `fallback` limits a searching player that was given no limit of its own.
Entrant make_entrant(const PlayerSpec& spec, const SharedRules& rules, const Limits& fallback = {},
                     const Notices& notices = {});

/// An opponent that ratings rest on. `effort` is the baseline's depth, or the simulations of
/// rollouts and of the reference.
Entrant yardstick(const SharedRules& rules, PlayerKind kind, int effort = 0);

/// For a player that is a network.
std::shared_ptr<const Model> model_of(const PlayerSpec& spec, const GameInfo& game);
/// Null for a player that has none to show.
EvaluatorSource network_of(const PlayerSpec& spec, const GameInfo& game);
/// The defaults, then what is stored with the model, then the player's own options.
SearchParameters search_parameters(const PlayerSpec& spec, const GameInfo& game);

/// The one that the player names, or else the shipped one. Null if there is none, or it is off.
SharedBook book_of(const PlayerSpec& spec, const SharedRules& rules);
/// With the shipped book, unless it says otherwise or its level knows no openings.
PlayerSpec against_person(PlayerSpec spec, const GameInfo& game);
/// A network with a small table, unless it names a size: a large one takes longer to set up than a
/// fast game does to play.
PlayerSpec for_fast_games(PlayerSpec spec, const GameInfo& game);
/// A searching network with the largest endgame tables that have been built, unless it names some.
/// The shipped one has its book too.
PlayerSpec for_analysis(PlayerSpec spec, const Rules& rules);

/// About as much thought as `seconds` allow on a usual core, counted in nodes so that the answer is
/// the same every time. A far slower player is still held to ten times as long, or a second.
Limits steady_limits(const PlayerSpec& spec, const GameInfo& game, double seconds);

/// One entrant for each seat: `one`, and `others` in all the rest.
std::vector<Entrant> one_against_all(const Rules& rules, const Entrant& one, const Entrant& others);

/// The time to spend on one move with `left` on a game clock.
double time_for_move(double left, double increment, int moves_to_go = 0);

}  // namespace kingmaker
