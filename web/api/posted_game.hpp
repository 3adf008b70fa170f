#pragma once

#include <memory>
#include <string>
#include <vector>

#include "arena/live_game.hpp"
#include "web/api/request.hpp"

namespace kingmaker::web {

constexpr size_t kMaxActions = 5000;

/// The server keeps no games. Each request carries one whole, and this replays it under the rules.
class PostedGame : public LiveGame {
 public:
  /// The keys of a request that describe the game, followed by `more`.
  static std::vector<std::string> keys(const std::vector<std::string>& more = {});

  explicit PostedGame(const Fields& request);

  /// Whether another move may be made.
  bool open() const;
  /// For each turn, the place of the action that made it.
  const std::vector<int>& turn_actions() const { return turn_actions_; }

 private:
  PostedGame(const Fields& request, const SharedRules& rules);

  void apply(const Json& entry);
  void take_turn(const Fields& action);

  bool play_on_;
  std::vector<int> turn_actions_;
  int actions_ = 0;
};

/// The keys `game` and `rules`, read and written.
SharedRules rules_of(const Fields& request);
Json variant_json(const GameInfo& game);

/// A legal move: its text and its route.
Json move_json(const Board& board, int move);
Json value_json(const Value& value, const GameInfo& game);

}  // namespace kingmaker::web
