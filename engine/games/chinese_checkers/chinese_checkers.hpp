// Chinese checkers on the open star, for 2, 3, 4 or 6 seats with ten pegs each.
//
// Play goes clockwise. A move is a step to a neighbouring hole, or a chain of hops, each over one
// adjacent peg of any colour into the empty hole behind it. A peg may stop on any hole and may
// leave its goal, the triangle opposite its home. A seat with no move passes. A seat wins once its
// goal is full and at least one peg there is its own, whoever moved last, so pegs left at home
// block nobody. After 150 moves a seat, the least total distance left wins, and a tie is a draw.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "engine/game.hpp"
#include "engine/games/chinese_checkers/star.hpp"

namespace kingmaker::chinese_checkers {

constexpr int kMovesPerSeat = 150;

class ChineseCheckers {
 public:
  struct Position {
    std::array<std::array<Hole, kPegs>, kMaxSeats> pegs;  ///< Each seat's in rising order.
    std::array<uint64_t, 2> occupied;
    uint64_t peg_key;
    int16_t ply;
    uint8_t mover;
    Outcome filled;  ///< Decisive once a goal is full.

    bool holds(Hole hole) const { return (occupied[hole / 64] & bit(hole % 64)) != 0; }
  };

  /// A pass goes from a hole to itself.
  struct Move {
    Hole from;
    Hole to;
  };

  /// Hops reach at most the 36 other holes of a peg's parity, and steps 6 more.
  static constexpr int kMoveCapacity = kPegs * (36 + 6);
  using Moves = FixedList<Move, kMoveCapacity>;

  /// `seats` is 2, 3, 4 or 6.
  explicit ChineseCheckers(int seats);

  GameInfo info() const;
  Position start() const;
  static int mover(const Position& position) { return position.mover; }
  void generate(const Position& position, Moves& moves) const;
  Position after(Position position, Move move) const;
  Outcome outcome(const Position& position, bool has_move) const;
  static bool capped(const Position& position) { return !position.filled.finished(); }
  static uint64_t key(const Position& position);
  /// Near the cap a result depends on the very ply, which the key leaves out.
  int longest_proof(const Position& position) const;

  int score(const Position& position, int seat) const;
  Value standing(const Position& position) const;
  int promise(const Position& position, Move move) const {
    return steps_left(position.mover, move.from) - steps_left(position.mover, move.to);
  }

  /// A plane of 121 holes for each seat, counted from the mover, with the mover's home at the
  /// top. Four seats are not evenly spaced, so one more feature says that the next is two points
  /// on.
  void describe(const Position& position, FeatureSet& features) const;
  PolicyIndex policy_index(const Position& position, Move move) const {
    const auto& view = kStar.seen_from[homes_[position.mover]];
    return {view[move.from], static_cast<uint16_t>(kHoles + view[move.to])};
  }

  std::string position_text(const Position& position) const;
  Position parse_position(std::string_view text) const;
  static std::string move_text(const Position& position, Move move);
  /// The shortest chain of hops, or the step. Empty for a pass.
  static std::vector<std::string> route(const Position& position, Move move);
  static std::vector<int> matching(const Position& position, const Moves& moves,
                                   std::string_view text);
  std::string diagram(const Position& position, int seat) const;

  Drawing draw(const Position& position) const;
  static std::vector<std::string> picks(const Position& position, Move move);
  std::string text_with(std::span<const Drawing::Piece> pieces, int mover) const;

 private:
  using Pegs = std::array<std::array<Hole, kPegs>, kMaxSeats>;

  Position set_up(const Pegs& pegs, int mover, int ply) const;
  Outcome full_goal(const Position& position, int first_seat) const;
  int steps_left(int seat, Hole hole) const {
    return kStar.steps_to_tip[kStar.seen_from[homes_[seat]][hole]];
  }
  int distance_left(const Position& position, int seat) const;
  int feature_count() const { return seats_ * kHoles + (seats_ == 4 ? 1 : 0); }

  int seats_;
  std::array<int, kMaxSeats> homes_{};
  std::array<std::array<uint64_t, 2>, kMaxSeats> goals_{};
};

}  // namespace kingmaker::chinese_checkers
