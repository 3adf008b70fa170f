#pragma once

#include <array>
#include <cstdint>

namespace kingmaker {

constexpr int kMaxSeats = 6;

/// How a game stands: still going, drawn, or won by one seat.
class Outcome {
 public:
  constexpr Outcome() = default;
  static constexpr Outcome draw() { return Outcome(kDraw); }
  static constexpr Outcome win_for(int seat) { return Outcome(seat); }

  constexpr bool finished() const { return code_ != kOngoing; }
  constexpr bool drawn() const { return code_ == kDraw; }
  constexpr bool decisive() const { return code_ < kDraw; }
  constexpr bool won_by(int seat) const { return code_ == seat; }
  constexpr bool lost_by(int seat) const { return decisive() && code_ != seat; }
  /// Only meaningful when decisive().
  constexpr int winner() const { return code_; }
  constexpr bool operator==(const Outcome&) const = default;

 private:
  static constexpr uint8_t kDraw = kMaxSeats;
  static constexpr uint8_t kOngoing = kMaxSeats + 1;
  constexpr explicit Outcome(int code) : code_(static_cast<uint8_t>(code)) {}

  uint8_t code_ = kOngoing;
};

/// "win", "draw" or "loss".
constexpr const char* word_for(Outcome outcome, int seat) {
  if (outcome.drawn()) return "draw";
  return outcome.won_by(seat) ? "win" : "loss";
}

/// The result of perfect play from a position that a game can judge without search.
struct Verdict {
  Outcome outcome;  ///< Not finished when nothing is known.
  int plies = 0;    ///< To the next irreversible move, which the winner hastens.
};

/// A distribution over outcomes.
struct Value {
  std::array<float, kMaxSeats> win{};
  float draw = 0;

  static constexpr Value of(Outcome outcome) {
    Value value;
    (outcome.decisive() ? value.win[outcome.winner()] : value.draw) = 1;
    return value;
  }

  /// The expected score of a seat, from 0 to 1. The seats share a draw equally.
  float share(int seat, int seats) const { return win[seat] + draw / static_cast<float>(seats); }
  float loss(int seat) const {
    float others = 0;
    for (int other = 0; other < kMaxSeats; ++other) others += other == seat ? 0 : win[other];
    return others;
  }

  void add(const Value& other, float weight) {
    for (int seat = 0; seat < kMaxSeats; ++seat) win[seat] += weight * other.win[seat];
    draw += weight * other.draw;
  }

  /// Renumbers the seats so that seat 0 becomes `steps`. Networks count seats from the mover, so
  /// `rotated(mover)` makes their answer absolute and `rotated(seats - mover)` undoes it.
  Value rotated(int steps, int seats) const {
    Value turned;
    turned.draw = draw;
    for (int seat = 0; seat < seats; ++seat) {
      const int target = seat + steps;
      turned.win[target < seats ? target : target - seats] = win[seat];
    }
    return turned;
  }
};

}  // namespace kingmaker
