#include "arena/best_play.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace kingmaker {
namespace {

/// A multinomial logistic regression, whose fit is in docs/methods.md. What marks a win is that
/// its chance is many times that of a loss, even while a draw is likelier than both.
Value calibrated(const Value& quick) {
  constexpr float kFloor = 0.058F;
  constexpr float kOwnWeight = 5.43F;
  constexpr float kRivalWeight = 3.75F;
  constexpr float kDrawOdds = 7.6F;
  const auto odds = [](float own, float rival) {
    return std::pow(own + kFloor, kOwnWeight) / std::pow(rival + kFloor, kRivalWeight);
  };
  const Value weights{.win = {odds(quick.win[0], quick.win[1]), odds(quick.win[1], quick.win[0])},
                      .draw = kDrawOdds * odds(quick.draw, quick.draw)};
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

std::optional<BestPlay> best_play(const Thought& thought, const GameInfo& game) {
  if (!thought.value) return std::nullopt;
  const bool fitted = thought.learned && !thought.proven && game.seats() == 2;
  return BestPlay{fitted ? calibrated(*thought.value) : *thought.value, thought.proven,
                  *thought.value};
}

std::string verdict_text(const BestPlay& verdict, const GameInfo& game) {
  const Outcome outcome = verdict.outcome();
  const std::string winner = outcome.drawn() ? "" : game.seat_names[outcome.winner()];
  if (verdict.proven) return "Proven: " + (outcome.drawn() ? "a draw" : winner + " wins");
  return fmt::format("Probably {} ({:.0f}% sure)",
                     outcome.drawn() ? "a draw" : "a win for " + winner, 100 * verdict.certainty());
}

}  // namespace kingmaker
