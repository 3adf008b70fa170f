#pragma once

#include "engine/game.hpp"
#include "engine/games/checkers/evaluation.hpp"
#include "engine/games/checkers/notation.hpp"
#include "engine/games/checkers/position.hpp"
#include "engine/games/checkers/tablebase.hpp"
#include "engine/games/draughts/evaluation.hpp"
#include "engine/games/draughts/fen.hpp"
#include "engine/games/draughts/notation.hpp"
#include "engine/games/draughts/squares.hpp"
#include "engine/random.hpp"

namespace kingmaker::checkers {

/// American checkers as a Game. The rules are stated in position.hpp.
class Checkers {
 public:
  using Position = checkers::Position;
  using Move = checkers::Move;
  static constexpr int kMoveCapacity = checkers::kMoveCapacity;

  explicit Checkers(std::shared_ptr<const Tablebase> tables = nullptr)
      : tables_(std::move(tables)) {}

  static GameInfo info();
  static Position start() { return {unpacked(0x00000fff), unpacked(0xfff00000)}; }
  static int mover(const Position& position) { return position.mover; }
  static void generate(const Position& position, Moves& moves) {
    checkers::generate(position, moves);
  }
  static int count_moves(const Position& position) { return checkers::count_moves(position); }
  static Position after(const Position& position, const Move& move) { return position.after(move); }

  static Outcome outcome(const Position& position, bool has_move) {
    if (!has_move) return Outcome::win_for(1 - position.mover);
    if (position.enemy == 0) return Outcome::win_for(position.mover);  // only in a set-up position
    return position.quiet_plies >= kQuietPlyLimit ? Outcome::draw() : Outcome();
  }

  Verdict verdict(const Position& position) const {
    return tables_ ? tables_->probe(position) : Verdict{};
  }
  Verdict verdict_in_game(const Position& position, std::span<const Position> barred) const {
    return tables_ ? tables_->prove(position, barred) : Verdict{};
  }

  static int longest_proof(const Position& position) {
    return position.quiet_plies == 0 ? kAnyProof : kQuietPlyLimit - position.quiet_plies;
  }

  static uint64_t key(const Position& position) {
    return scramble(scramble(position.own * 0x9e3779b97f4a7c15ULL + position.enemy) +
                    (position.kings << 1) + position.mover);
  }

  static int score(const Position& position, int seat) {
    return seat == kBlack ? evaluate(position) : -evaluate(position);
  }

  /// Four planes of 32 squares: the mover's men and kings, then the opponent's. For White the
  /// board is turned round, so the mover always starts on the low squares.
  static void describe(const Position& position, FeatureSet& features) {
    features.words[0] = position.planes(position.own);
    features.words[1] = position.planes(position.enemy);
  }

  /// The first direction and the from-square, as the mover sees them.
  static PolicyIndex policy_index(const Position& position, const Move& move) {
    const int index = static_cast<int>(move.route & 3) * 32 + square_of_bit(move.from) - 1;
    return {static_cast<uint16_t>(position.mover == kBlack ? index : index ^ (64 | 31)), 0};
  }

  static int quiet_plies(const Position& position) { return position.quiet_plies; }
  static bool must_capture(const Position& position) { return position.jumpers() != 0; }
  static bool threatened(const Position& position) { return position.passed().jumpers() != 0; }

  static int promise(const Position& position, const Move& move) {
    if (move.captured != 0) return std::popcount(move.captured);
    const bool man = (position.kings & bit(move.from)) == 0;
    return man && (kCrowningRow[position.mover] & bit(move.to)) != 0 ? 1 : 0;
  }

  static Outcome referee(const Position& position) {
    return draughts::referees_call(draughts::kAmerican, general(position));
  }

  static Position after_lost_turn(const Position& position) { return position.passed(); }

  static std::string position_text(const Position& position) { return fen_of(position); }
  static std::string saved_text(const Position& position) {
    return draughts::saved_fen_of(draughts::kAmerican, general(position));
  }
  static Position parse_position(std::string_view text) { return parse_fen(text); }
  static std::string move_text(const Position& /*position*/, const Move& move) {
    return text_of(move);
  }
  static std::vector<std::string> route(const Position& /*position*/, const Move& move) {
    return draughts::route_of(draughts::kAmerican, {}, general(move));
  }
  static std::vector<int> matching(const Position& /*position*/, const Moves& moves,
                                   std::string_view text) {
    return matching_moves(moves, text);
  }
  static std::string diagram(const Position& position, int seat) {
    return diagram_of(position, seat);
  }

 private:
  std::shared_ptr<const Tablebase> tables_;
};

}  // namespace kingmaker::checkers
