#include "arena/best_play.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "players/tables.hpp"

namespace kingmaker {
namespace {

/// A multinomial logistic regression, whose fit is in docs/methods.md. What marks a win is that
/// its chance is many times that of a loss, even while a draw is likelier than both.
/// The fuller a board of draughts, the more defences there are that quick games do not find.
/// A long line of the book has tried most of them.
Value calibrated(const Value& quick, const Board& board, bool explored) {
  constexpr float kFloor = 0.058F;
  constexpr float kOwnWeight = 5.43F;
  constexpr float kRivalWeight = 3.75F;
  constexpr float kDrawOdds = 7.6F;
  const float full_board_odds = explored ? 1.5F : 6;
  const int pieces = board.info().pdn.game_type == 0 ? 0 : pieces_on(board);
  const float fullness = std::clamp(static_cast<float>(pieces - 6) / 18, 0.0F, 1.0F);
  const auto odds = [](float own, float rival) {
    return std::pow(own + kFloor, kOwnWeight) / std::pow(rival + kFloor, kRivalWeight);
  };
  const Value weights{
      .win = {odds(quick.win[0], quick.win[1]), odds(quick.win[1], quick.win[0])},
      .draw = kDrawOdds * std::pow(full_board_odds, fullness) * odds(quick.draw, quick.draw)};
  Value chances;
  chances.add(weights, 1 / (weights.win[0] + weights.win[1] + weights.draw));
  return chances;
}

}  // namespace

Outcome BestPlay::outcome() const {
  const auto best = std::ranges::max_element(chances.win);
  return *best > chances.draw ? Outcome::win_for(static_cast<int>(best - chances.win.begin()))
                              : Outcome::draw();
}

float BestPlay::certainty() const {
  constexpr float kMostUnproven = 0.99F;
  return proven ? 1
                : std::min(std::max(std::ranges::max(chances.win), chances.draw), kMostUnproven);
}

std::optional<BestPlay> best_play(const Thought& thought, const Board& board) {
  if (!thought.value) return std::nullopt;
  const bool fitted = thought.learned && !thought.proven && board.info().suits_alpha_beta();
  constexpr int kLongLine = 10;
  const bool explored = thought.from_book && thought.depth >= kLongLine;
  return BestPlay{fitted ? calibrated(*thought.value, board, explored) : *thought.value,
                  thought.proven, *thought.value};
}

std::string verdict_text(const BestPlay& verdict, const GameInfo& game) {
  const Outcome outcome = verdict.outcome();
  const std::string winner = outcome.drawn() ? "" : game.seat_names[outcome.winner()];
  if (verdict.proven) return "Proven: " + (outcome.drawn() ? "a draw" : winner + " wins");
  return fmt::format("Probably {} ({:.0f}% sure)",
                     outcome.drawn() ? "a draw" : "a win for " + winner, 100 * verdict.certainty());
}

}  // namespace kingmaker
