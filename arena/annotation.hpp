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
  int seat = 0;
  std::string label{};              ///< Its number and text: "12... 23-19".
  std::string reason{};             ///< For a mark.
  float cost = 0;                   ///< The expected score that it gives away.
  std::vector<std::string> book{};  ///< The book's moves, if this is the one that first left it.
};

/// The few marked moves that cost most, in the order of the game. A negative seat is any.
std::vector<Remark> deciding_moves(std::vector<Remark> remarks, int seat = -1);

struct AnnotationStyle {
  static constexpr int kUsualSecondLook = 10;

  const Book* book = nullptr;
  bool all_figures = true;  ///< Otherwise only a mistake gets a comment.
  /// A move that seems to cost something is judged again, with so many times the nodes.
  int second_look = 1;
};

/// Adds the chances after each move of a replayed record, and marks each mistake, with its reason
/// and the better line as a variation. What the record says already is kept.
Review annotate(GameRecord& record, const SharedRules& rules, Player& player, Limits limits,
                const std::function<void(const Remark&)>& on_move = {},
                const AnnotationStyle& style = {});

/// "Black 12%, draw 80%, White 8%"
std::string chances_text(const Value& value, const GameInfo& game);

/// Each line is the best without the first moves of those before it.
std::vector<Thought> best_lines(Player& player, const Board& board, int count, Limits limits);
/// The chance that a player's network gives each move. Empty for a player without one.
std::vector<float> priors_of(const PlayerSpec& spec, const Board& board);
std::vector<float> priors_of(Evaluator& network, const Board& board);

}  // namespace kingmaker
