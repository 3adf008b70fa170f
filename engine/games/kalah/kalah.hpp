// Kalah.
//
// South, who moves first, and North each have six pits and a store. A move empties one of the
// mover's pits and sows its stones anticlockwise, into the mover's store but past the opponent's.
// A last stone in the store earns another turn. A last stone in an empty pit of the mover's is
// captured together with the opposite pit: always under "empty" capture, and under "standard"
// capture only if that pit holds a stone. Once either row is empty, each side banks what is left
// in its own row, and the larger store wins.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

#include "engine/game.hpp"
#include "engine/random.hpp"

namespace kingmaker::kalah {

constexpr int kPits = 6;
constexpr int kStore = 6;

/// A side's pits in the order of sowing, then its store, then a byte that stays zero.
using Row = std::array<uint8_t, 8>;

inline int stones_in_pits(const Row& row) {
  return std::accumulate(row.begin(), row.begin() + kPits, 0);
}

class Kalah {
 public:
  struct Position {
    Row own;  ///< The mover's.
    Row enemy;
    int mover;
  };
  using Move = uint8_t;  ///< A pit, from 0.
  static constexpr int kMoveCapacity = kPits;
  using Moves = FixedList<Move, kMoveCapacity>;

  Kalah(int stones, bool empty_capture) : stones_(stones), empty_capture_(empty_capture) {}

  GameInfo info() const;
  Position start() const;
  static int mover(const Position& position) { return position.mover; }

  static void generate(const Position& position, Moves& moves) {
    for (Move pit = 0; pit < kPits; ++pit) {
      if (position.own[pit] > 0) moves.push_back(pit);
    }
  }

  Position after(Position position, Move pit) const {
    const int hole = sow(position, pit);
    capture(position, hole);
    bank_if_finished(position);
    return hole == kStore ? position : Position{position.enemy, position.own, 1 - position.mover};
  }

  static Outcome outcome(const Position& position, bool has_move) {
    if (has_move) return {};
    const int lead = position.own[kStore] - position.enemy[kStore];
    if (lead == 0) return Outcome::draw();
    return Outcome::win_for(lead > 0 ? position.mover : 1 - position.mover);
  }

  /// More than half of the stones in one store decide the game.
  Verdict verdict(const Position& position) const {
    if (position.own[kStore] > kPits * stones_) return {Outcome::win_for(position.mover)};
    if (position.enemy[kStore] > kPits * stones_) return {Outcome::win_for(1 - position.mover)};
    return {};
  }

  static uint64_t key(const Position& position) {
    return scramble(scramble(std::bit_cast<uint64_t>(position.own)) +
                    2 * std::bit_cast<uint64_t>(position.enemy) + position.mover);
  }

  int score(const Position& position, int seat) const;

  /// Extra turns first, nearest the store first so that one does not spoil the next; then captures.
  static int promise(const Position& position, Move pit) {
    const int last = pit + position.own[pit];
    if (last == kStore) return 100 + pit;
    return last < kPits && position.own[last] == 0 ? 1 + position.enemy[kPits - 1 - last] : 0;
  }

  /// Each hole is a thermometer: its k-th feature says "more than k stones". A side has three
  /// words, two pits of 24 features in each, and the store's 48 in the upper 16 bits of the three.
  static void describe(const Position& position, FeatureSet& features) {
    const auto level = [](int stones, int most) { return bit(std::clamp(stones, 0, most)) - 1; };
    int word = 0;
    for (const Row* row : {&position.own, &position.enemy}) {
      for (int pit = 0; pit < kPits; pit += 2) {
        features.words[word++] = level((*row)[pit], 24) | level((*row)[pit + 1], 24) << 24 |
                                 level((*row)[kStore] - 8 * pit, 16) << 48;
      }
    }
  }

  static PolicyIndex policy_index(const Position& /*position*/, Move pit) { return {pit, 0}; }

  static std::string position_text(const Position& position);
  Position parse_position(std::string_view text) const;
  static std::string move_text(const Position& position, Move pit);
  /// The pit, and then each hole that gets a stone. A store is its side's letter.
  static std::vector<std::string> route(const Position& position, Move pit);
  static std::vector<int> matching(const Position& position, const Moves& moves,
                                   std::string_view text);
  static std::string diagram(const Position& position, int seat);

  static Drawing draw(const Position& position);
  static std::vector<std::string> picks(const Position& position, Move pit) {
    return {move_text(position, pit)};
  }
  std::vector<Drawing::Effect> effects(Position position, Move pit) const;
  static std::string text_with(std::span<const Drawing::Piece> pieces, int seat);

 private:
  /// Returns the last hole: 0-5 are the mover's pits, 6 the store, 7-12 the opponent's pits.
  static int sow(Position& position, Move pit) {
    int hole = pit;
    for (int left = std::exchange(position.own[pit], 0); left > 0; --left) {
      hole = hole == 2 * kPits ? 0 : hole + 1;
      ++(hole <= kStore ? position.own[hole] : position.enemy[hole - kStore - 1]);
    }
    return hole;
  }

  /// Returns the stones that the last one takes, itself included.
  int capture(Position& position, int hole) const {
    if (hole >= kPits || position.own[hole] != 1) return 0;
    uint8_t& opposite = position.enemy[kPits - 1 - hole];
    if (!empty_capture_ && opposite == 0) return 0;
    const int taken = 1 + std::exchange(opposite, 0);
    position.own[kStore] += taken;
    position.own[hole] = 0;
    return taken;
  }

  static void bank_if_finished(Position& position) {
    const auto bare = [](const Row& row) { return std::bit_cast<uint64_t>(row) << 16 == 0; };
    if (!bare(position.own) && !bare(position.enemy)) return;
    for (Row* row : {&position.own, &position.enemy}) {
      (*row)[kStore] += stones_in_pits(*row);
      std::fill_n(row->begin(), kPits, 0);
    }
  }

  int stones_;
  bool empty_capture_;
};

}  // namespace kingmaker::kalah
