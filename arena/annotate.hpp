#pragma once

#include <cstdint>
#include <string>

#include "engine/rules.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker {

/// The expected score that a move must give away to be marked "?" and "??".
constexpr float kMistakeLoss = 0.1F;
constexpr float kBlunderLoss = 0.25F;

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
Review annotate(GameRecord& record, const Rules& rules, Player& player, Limits limits,
                const std::function<void(const Remark&)>& on_move = {});

/// "Black 12%, draw 80%, White 8%"
std::string chances_text(const Value& value, const GameInfo& game);

}  // namespace kingmaker
