#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "engine/game.hpp"
#include "engine/games/draughts/evaluation.hpp"
#include "engine/games/draughts/hub_dialect.hpp"
#include "engine/games/draughts/moves.hpp"
#include "engine/games/draughts/notation.hpp"
#include "engine/games/draughts/tablebase/tablebase.hpp"
#include "engine/games/list.hpp"
#include "engine/random.hpp"
#include "engine/rules_of.hpp"

namespace kingmaker::draughts {

/// A game of the family as a Game. The rules are stated in variant.hpp.
class Draughts {
 public:
  using Position = draughts::Position;
  using Move = draughts::Move;
  static constexpr int kMoveCapacity = draughts::kMoveCapacity;

  /// `variant` must outlive it.
  explicit Draughts(const Variant& variant) : variant_(&variant) {}

  const Variant& variant() const { return *variant_; }
  GameInfo info() const;
  Position start() const {
    const Geometry& board = *variant_->board;
    const Bitboard home = board.all & (bit(board.bit_of(board.men_a_side())) - 1);
    return {home, board.turned(home)};
  }
  static int mover(const Position& position) { return position.mover; }
  void generate(const Position& position, Moves& moves) const {
    draughts::generate(*variant_, position, moves);
  }
  int count_moves(const Position& position) const {
    return draughts::count_moves(*variant_, position);
  }
  Position after(const Position& position, const Move& move) const {
    return draughts::after(*variant_, position, move);
  }

  Outcome outcome(const Position& position, bool has_move) const {
    if (!has_move) return Outcome::win_for(1 - position.mover);
    if (position.enemy == 0) return Outcome::win_for(position.mover);  // only in a set-up position
    const bool counting = position.kings != 0 || position.quiet_plies > 0;
    return counting && std::ranges::min(plies_left(*variant_, position)) == 0 ? Outcome::draw()
                                                                              : Outcome();
  }

  int longest_proof(const Position& position) const {
    return is_fresh(position) ? kAnyProof : std::ranges::min(plies_left(*variant_, position));
  }

  static uint64_t key(const Position& position) {
    return scramble(scramble(scramble(position.own) + position.enemy) + (position.kings << 1) +
                    position.mover);
  }

  int score(const Position& position, int seat) const {
    return (seat == 0 ? 1 : -1) * evaluate(*variant_, position);
  }

  /// The four planes of planes_of(), end to end.
  void describe(const Position& position, FeatureSet& features) const {
    if (variant_->board->size == 8) {
      features.words[0] = small_planes(position.own, position.kings, position.mover);
      features.words[1] = small_planes(position.enemy, position.kings, position.mover);
    } else {
      const auto [men, kings, enemy_men, enemy_kings] = planes_on<10>(position);
      features.words[0] = men | kings << 50;
      features.words[1] = kings >> 14 | enemy_men << 36;
      features.words[2] = enemy_men >> 28 | enemy_kings << 22;
      features.words[3] = enemy_kings >> 42;
    }
  }

  /// The first direction and the from-square, as the mover sees them. A flying king's move has a
  /// fifth plane, by the square on which it ends.
  PolicyIndex policy_index(const Position& position, const Move& move) const {
    const Geometry& board = *variant_->board;
    const bool flies = variant_->kings_fly && (position.kings & bit(move.from)) != 0;
    const int plane = flies ? 4 : static_cast<int>(move.route & 3) ^ (2 * position.mover);
    const int index = board.index_of[flies ? move.to : move.from];
    return {static_cast<uint16_t>(plane * board.squares +
                                  (position.mover == 0 ? index : board.squares - 1 - index)),
            0};
  }

  static int quiet_plies(const Position& position) { return position.quiet_plies; }
  bool must_capture(const Position& position) const { return can_capture(*variant_, position); }
  bool threatened(const Position& position) const { return must_capture(position.passed()); }

  int promise(const Position& position, const Move& move) const {
    return std::popcount(move.captured) + (crowns(*variant_, position, move) ? 1 : 0);
  }

  Outcome referee(const Position& position) const { return referees_call(*variant_, position); }

  static Position after_lost_turn(const Position& position) { return position.passed(); }

  std::string position_text(const Position& position) const { return fen_of(*variant_, position); }
  std::string saved_text(const Position& position) const {
    return saved_fen_of(*variant_, position);
  }
  Position parse_position(std::string_view text) const { return parse_fen(*variant_, text); }
  std::string move_text(const Position& position, const Move& move) const {
    return text_of(*variant_, position, move);
  }
  std::vector<std::string> route(const Position& position, const Move& move) const {
    return route_of(*variant_, position, move);
  }
  std::vector<std::vector<std::string>> routes(const Position& position, const Move& move) const {
    return routes_of(*variant_, position, move);
  }
  std::vector<int> matching(const Position& position, const auto& moves,
                            std::string_view text) const {
    return matching_moves(*variant_, position, {moves.begin(), moves.end()}, text);
  }
  std::string diagram(const Position& position, int seat) const {
    return diagram_of(*variant_, position, seat);
  }
  Drawing draw(const Position& position) const { return drawing_of(*variant_, position); }
  std::string text_with(std::span<const Drawing::Piece> pieces, int seat) const {
    return fen_of(*variant_, position_with(*variant_, pieces, seat));
  }

 private:
  const Variant* variant_;
};

/// For Draughts, or a class derived from it. No game of the family has options.
template <Game G>
class FamilyRules : public RulesOf<G> {
 public:
  FamilyRules(const G& game, const RuleOptions& options)
      : RulesOf<G>(game), dialect_(game.variant()), tablebases_(game.variant()) {
    require_known_keys(game.variant().name, options, {});
  }

  const Endgames* endgames() const override { return &tablebases_; }
  const HubDialect* hub_dialect() const override { return &dialect_; }

 private:
  Dialect dialect_;
  Tablebases tablebases_;
};

}  // namespace kingmaker::draughts
