#include "engine/games/draughts/moves.hpp"

#include <algorithm>

#include "io/error.hpp"

namespace kingmaker::draughts {
namespace {

template <int Size>
class Generator {
 public:
  Generator(const Variant& variant, const Position& position)
      : variant_(&variant), position_(&position), empty_(kShape.all & ~position.occupied()) {}

  bool can_capture() const { return jumping_men() != 0 || (kings() != 0 && kings_can_jump()); }

  void generate(Moves& moves) {
    moves_ = &moves;
    if (!add_captures()) add_steps();
  }

  int count() {
    Moves moves;
    moves_ = &moves;
    if (add_captures()) return moves.size();
    if (kings() != 0) add_steps_of_kings();
    return moves.size() + std::popcount(reached_by_men(0)) + std::popcount(reached_by_men(1));
  }

 private:
  static constexpr const Geometry& kShape = kBoard<Size>;

  /// A capture so far.
  struct Trail {
    Bitboard captured = 0;
    uint32_t route = 0;
    uint32_t kings_met = 0;  // a bit for each victim, the first highest
  };

  Bitboard men() const { return position_->own & ~position_->kings; }
  Bitboard kings() const { return position_->own & position_->kings; }
  Bitboard prey_of_men() const {
    return variant_->men_take_kings ? position_->enemy : position_->enemy & ~position_->kings;
  }

  /// The squares from which a piece could jump a neighbour in a direction.
  Bitboard take_offs(Bitboard prey, int direction) const {
    const int back = -kShape.steps[direction];
    return stepped(prey & stepped(empty_, back), back);
  }

  Bitboard jumping_men() const {
    const Bitboard prey = prey_of_men();
    const Bitboard up = take_offs(prey, 0) | take_offs(prey, 1);
    const Bitboard down = take_offs(prey, 2) | take_offs(prey, 3);
    return men() & (variant_->men_capture_backwards ? up | down
                    : position_->mover == 0         ? up
                                                    : down);
  }

  bool kings_can_jump() const {
#pragma GCC unroll 4
    for (int direction = 0; direction < 4; ++direction) {
      const Bitboard squares = take_offs(position_->enemy, direction);
      if (((squares | rays(squares & empty_, direction ^ 2, kShape.all)) & kings()) != 0)
        return true;
    }
    return false;
  }

  /// Where flying kings get to from `starts`, up to and including the first piece if it is in
  /// `stops`. Nothing if kings do not fly.
  Bitboard rays(Bitboard starts, int direction, Bitboard stops) const {
    Bitboard reached = 0;
    if (!variant_->kings_fly) return reached;
    for (; starts != 0; starts &= empty_)
      reached |= starts = stepped(starts, kShape.steps[direction]);
    return reached & (empty_ | stops);
  }

  /// `side` is 0 or 1, for the two directions of the mover's men.
  Bitboard reached_by_men(int side) const {
    return empty_ &
           (position_->mover == 0 ? men() << kShape.steps[side] : men() >> kShape.steps[side]);
  }

  void add_step(int from, int to, int direction) {
    moves_->push_back({0, static_cast<uint32_t>(direction), static_cast<uint8_t>(from),
                       static_cast<uint8_t>(to)});
  }

  void add_steps() {
    for (const int side : {0, 1}) {
      const int direction = 2 * position_->mover + side;
      for (const int to : SetBits(reached_by_men(side)))
        add_step(to - kShape.steps[direction], to, direction);
    }
    if (kings() != 0) add_steps_of_kings();
  }

  void add_steps_of_kings() {
    for (const int from : SetBits(kings())) {
      for (int direction = 0; direction < 4; ++direction) {
        const Bitboard next = stepped(bit(from), kShape.steps[direction]) & empty_;
        for (const int to : SetBits(next | rays(next, direction, 0))) add_step(from, to, direction);
      }
    }
  }

  bool add_captures() {
    const Bitboard takers = jumping_men() | (kings() != 0 && kings_can_jump() ? kings() : 0);
    for (const int from : SetBits(takers)) {
      from_ = from;
      empty_ ^= bit(from);
      if ((kings() & bit(from)) == 0) {
        jump(bit(from), {}, prey_of_men(),
             variant_->men_capture_backwards ? 0b1111 : 0b11 << 2 * position_->mover);
      } else if (variant_->kings_fly) {
        fly(bit(from), {}, 0b1111);
      } else {
        jump(bit(from), {}, position_->enemy, 0b1111);
      }
      empty_ ^= bit(from);
    }
    return takers != 0;
  }

  Trail extended(const Trail& trail, Bitboard victim, int direction) const {
    if (variant_->kings_fly)
      return {trail.captured | victim, trail.captured == 0 ? direction : trail.route};
    return {trail.captured | victim, trail.route | direction << 2 * std::popcount(trail.captured),
            trail.kings_met << 1 | ((victim & position_->kings) != 0 ? 1 : 0)};
  }

  /// Adds every way for a man or a short king on `at` to finish. `directions` has a bit for each.
  void jump(Bitboard at, const Trail& trail, Bitboard prey, int directions) {
    bool continued = false;
#pragma GCC unroll 4
    for (int direction = 0; direction < 4; ++direction) {
      const Bitboard victim = stepped(at, kShape.steps[direction]) & prey;
      const Bitboard landing = stepped(victim, kShape.steps[direction]) & empty_;
      if (landing == 0 || (directions >> direction & 1) == 0) continue;
      continued = true;
      const Trail longer = extended(trail, victim, direction);
      if (!variant_->crowns_in_passing || (landing & kShape.far_row(position_->mover)) == 0) {
        jump(landing, longer, prey ^ victim, directions);
      } else if (!fly(landing, longer, 0b1111)) {
        add_capture(landing, longer);
      }
    }
    if (!continued && trail.captured != 0) add_capture(at, trail);
  }

  /// Adds every way for a flying king on `at` to go on, and returns whether there is one.
  bool fly(Bitboard at, const Trail& trail, int directions) {
    bool continued = false;
    for (const int direction : SetBits(directions)) {
      const Bitboard victim = rays(at, direction, position_->enemy ^ trail.captured) & ~empty_;
      const Bitboard landings = rays(victim, direction, 0);
      if (landings == 0) continue;
      continued = true;
      const Trail longer = extended(trail, victim, direction);
      const int turns = direction % 2 == 0 ? 0b1010 : 0b0101;
      // What lies straight on is the same from every landing square.
      bool further = fly(stepped(victim, kShape.steps[direction]), longer, 1 << direction);
      for (const int landing : SetBits(landings)) further |= fly(bit(landing), longer, turns);
      if (further) continue;
      for (const int landing : SetBits(landings)) add_capture(bit(landing), longer);
    }
    return continued;
  }

  uint32_t rank_of(const Trail& trail) const {
    if (variant_->priority == Priority::kFree) return 0;
    const uint32_t pieces = std::popcount(trail.captured);
    if (variant_->priority == Priority::kMostPieces) return pieces;
    return pieces << 24 | (position_->kings >> from_ & 1) << 23 |
           std::popcount(trail.kings_met) << 16 | trail.kings_met;
  }

  void add_capture(Bitboard to, const Trail& trail) {
    const uint32_t rank = rank_of(trail);
    if (rank < best_rank_) return;
    if (rank > best_rank_) moves_->clear();
    best_rank_ = rank;
    const Move move{trail.captured, trail.route, static_cast<uint8_t>(from_),
                    static_cast<uint8_t>(std::countr_zero(to))};
    const auto same = [&](const Move& other) {
      return other.captured == move.captured && other.from == move.from && other.to == move.to;
    };
    if (variant_->kings_fly && std::any_of(moves_->begin(), moves_->end(), same)) return;
    if (moves_->size() == kMoveCapacity) refuse();
    moves_->push_back(move);
  }

  [[noreturn, gnu::noinline]] static void refuse() {
    throw Error("the position is over the limit of {} captures to choose from", kMoveCapacity);
  }

  const Variant* variant_;
  const Position* position_;
  Bitboard empty_;
  Moves* moves_ = nullptr;
  int from_ = 0;
  uint32_t best_rank_ = 0;
};

}  // namespace

void generate(const Variant& variant, const Position& position, Moves& moves) {
  if (variant.board->size == 10) return Generator<10>(variant, position).generate(moves);
  Generator<8>(variant, position).generate(moves);
}

int count_moves(const Variant& variant, const Position& position) {
  return variant.board->size == 10 ? Generator<10>(variant, position).count()
                                   : Generator<8>(variant, position).count();
}

bool can_capture(const Variant& variant, const Position& position) {
  return variant.board->size == 10 ? Generator<10>(variant, position).can_capture()
                                   : Generator<8>(variant, position).can_capture();
}

}  // namespace kingmaker::draughts
