// What one player makes of one position or game.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/rules.hpp"
#include "players/entrant.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker {

struct Review {
  int64_t choices = 0;  ///< Recorded moves that were not forced.
  int64_t agreed = 0;   ///< Those that the player would have made too.
  int64_t mistakes = 0;

  void operator+=(const Review& more) {
    choices += more.choices;
    agreed += more.agreed;
    mistakes += more.mistakes;
  }
};

/// What annotate() makes of one move.
struct Remark {
  int turn;  ///< Among the record's moves and set-up positions, from 0.
  Value before;
  Value after;
  std::string mark;  ///< "?", "??" or empty.
  std::string best;
};

/// Adds the chances after each move of a replayed record, and marks each mistake, with the better
/// line as a variation. What the record says already is kept.
Review annotate(GameRecord& record, const SharedRules& rules, Player& player, Limits limits,
                const std::function<void(const Remark&)>& on_move = {});

/// "Black 12%, draw 80%, White 8%"
std::string chances_text(const Value& value, const GameInfo& game);

/// Each line is the best without the first moves of those before it.
std::vector<Thought> best_lines(Player& player, const Board& board, int count, Limits limits);
/// The chance that a player's network gives each move. Empty for a player without one.
std::vector<float> priors_of(const PlayerSpec& spec, const Board& board);
std::vector<float> priors_of(Evaluator& network, const Board& board);

}  // namespace kingmaker
