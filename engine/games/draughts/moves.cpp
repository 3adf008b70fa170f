#include "engine/games/draughts/moves.hpp"

#include <algorithm>

#include "io/error.hpp"

namespace kingmaker::draughts {
namespace {

/// By square and direction, the squares from there to the edge.
template <int Size>
constexpr auto kRays = [] {
  std::array<std::array<Bitboard, 4>, 64> rays{};
  for (const int from : SetBits(kBoard<Size>.all)) {
    for (int direction = 0; direction < 4; ++direction) {
      for (Bitboard at = bit(from); at != 0;) {
        at = stepped(at, kBoard<Size>.steps[direction]) & kBoard<Size>.all;
        rays[from][direction] |= at;
      }
    }
  }
  return rays;
}();

template <int Size>
class Generator {
 public:
  Generator(const Variant& variant, const Position& position)
      : variant_(&variant), position_(&position), empty_(kShape.all & ~position.occupied()) {}

  bool can_capture() const { return (jumping_men() | jumping_kings()) != 0; }

  void generate(Moves& moves) {
    moves_ = &moves;
    if (!add_captures()) add_steps();
  }

  /// `moves` is room for the captures, which have to be listed.
  int count(Moves& moves) {
    moves_ = &moves;
    if (add_captures()) return moves.size();
    int steps = std::popcount(reached_by_men(0)) + std::popcount(reached_by_men(1));
    for (const int from : SetBits(kings())) {
      steps += std::popcount(empty_ &
                             (sight(from, 0) | sight(from, 1) | sight(from, 2) | sight(from, 3)));
    }
    return steps;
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

  Bitboard jumping_kings() const {
    Bitboard found = 0;
    for (const int from : SetBits(kings())) {
      Bitboard landings = 0;
#pragma GCC unroll 4
      for (int direction = 0; direction < 4; ++direction)
        landings |= stepped(sight(from, direction) & position_->enemy, kShape.steps[direction]);
      if ((landings & empty_) != 0) found |= bit(from);
    }
    return found;
  }

  /// The squares that a king sees in a direction, up to and including the first piece.
  Bitboard sight(int from, int direction) const {
    return variant_->kings_fly ? view(from, direction)
                               : stepped(bit(from), kShape.steps[direction]);
  }

  Bitboard view(int from, int direction) const {
    const Bitboard ray = kRays<Size>[from][direction];
    const Bitboard pieces = ray & ~empty_;
    return ray & (direction < 2 ? pieces ^ (pieces - 1)
                                : ~Bitboard{0} << (63 - std::countl_zero(pieces | 1)));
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
#pragma GCC unroll 4
      for (int direction = 0; direction < 4; ++direction) {
        for (const int to : SetBits(sight(from, direction) & empty_)) add_step(from, to, direction);
      }
    }
  }

  bool add_captures() {
    const Bitboard takers = jumping_men() | jumping_kings();
    if (takers != 0) add_captures_by(takers);
    return takers != 0;
  }

  [[gnu::noinline]] void add_captures_by(Bitboard takers) {
    for (const int from : SetBits(takers)) {
      from_ = from;
      empty_ ^= bit(from);
      if ((kings() & bit(from)) == 0) {
        jump(bit(from), {}, prey_of_men(),
             variant_->men_capture_backwards ? 0b1111 : 0b11 << 2 * position_->mover);
      } else if (variant_->kings_fly) {
        fly<0, 1, 2, 3>(from, {});
      } else {
        jump(bit(from), {}, position_->enemy, 0b1111);
      }
      empty_ ^= bit(from);
    }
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
      } else if (!fly<0, 1, 2, 3>(std::countr_zero(landing), longer)) {
        add_capture(landing, longer);
      }
    }
    if (!continued && trail.captured != 0) add_capture(at, trail);
  }

  /// Adds every way for a flying king on `at` to go on, and returns whether there is one.
  template <int... Directions>
  bool fly(int at, const Trail& trail) {
    bool continued = false;
    ((continued |= fly_along<Directions>(at, trail)), ...);
    return continued;
  }

  template <int Direction>
  [[gnu::always_inline]] bool fly_along(int at, const Trail& trail) {
    const Bitboard victim = view(at, Direction) & (position_->enemy ^ trail.captured);
    if ((stepped(victim, kShape.steps[Direction]) & empty_) == 0) return false;
    land<Direction>(std::countr_zero(victim), extended(trail, victim, Direction));
    return true;
  }

  template <int Direction>
  [[gnu::noinline]] void land(int victim, const Trail& trail) {
    const Bitboard landings = view(victim, Direction) & empty_;
    // What lies straight on is the same from every landing square.
    bool further = fly<Direction>(victim + kShape.steps[Direction], trail);
    for (const int at : SetBits(landings)) further |= fly<Direction ^ 1, Direction ^ 3>(at, trail);
    if (further) return;
    for (const int at : SetBits(landings)) add_capture(bit(at), trail);
  }

  uint32_t rank_of(const Trail& trail) const {
    if (variant_->priority == Priority::kFree) return 0;
    const uint32_t pieces = std::popcount(trail.captured);
    if (variant_->priority == Priority::kMostPieces) return pieces;
    return pieces << 24 | (position_->kings >> from_ & 1) << 23 |
           std::popcount(trail.kings_met) << 16 | trail.kings_met;
  }

  [[gnu::always_inline]] void add_capture(Bitboard to, const Trail& trail) {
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
  Moves moves;
  return variant.board->size == 10 ? Generator<10>(variant, position).count(moves)
                                   : Generator<8>(variant, position).count(moves);
}

bool can_capture(const Variant& variant, const Position& position) {
  return variant.board->size == 10 ? Generator<10>(variant, position).can_capture()
                                   : Generator<8>(variant, position).can_capture();
}

}  // namespace kingmaker::draughts
