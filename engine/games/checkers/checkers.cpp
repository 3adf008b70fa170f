#include "engine/games/checkers/checkers.hpp"

#include <algorithm>
#include <cstdlib>
#include <initializer_list>

namespace kingmaker::draughts {
namespace {

/// Appends every way to finish `move`, which has made `hops` jumps, using `Count` directions from
/// `First` on. A man that is crowned has no jump forward, so its move ends by itself.
template <int First, int Count>
void continue_jump(const Move& move, int hops, Bitboard prey, Bitboard empty,
                   Checkers::Moves& moves) {
  bool continued = false;
#pragma GCC unroll 4
  for (int direction = First; direction < First + Count; ++direction) {
    const int step = kBoard<8>.steps[direction];
    const Bitboard victim = stepped(bit(move.to), step) & prey & stepped(empty, -step);
    if (victim == 0) continue;
    continued = true;
    const Move longer{move.captured | victim, move.route | (direction << (2 * hops)), move.from,
                      static_cast<uint8_t>(move.to + 2 * step)};
    continue_jump<First, Count>(longer, hops + 1, prey ^ victim, empty, moves);
  }
  if (!continued) moves.push_back(move);
}

constexpr uint32_t squares(std::initializer_list<int> numbers) {
  uint32_t set = 0;
  for (const int square : numbers) set |= 1U << (square - 1);
  return set;
}

constexpr int kManWorth = 100;
constexpr int kKingWorth = 130;
constexpr uint32_t kCentre = squares({10, 11, 14, 15, 18, 19, 22, 23});
constexpr uint32_t kEdges = squares({1, 2, 3, 4, 5, 12, 13, 20, 21, 28, 29, 30, 31, 32});
constexpr uint32_t kDoubleCorners = squares({1, 5, 28, 32});
/// By which of squares 1-4 are held. The bridge, 1 and 3, keeps kings out at the least cost.
constexpr std::array<int, 16> kBackRow{0, 3, 4, 10, 5, 20, 13, 26, 0, 4, 6, 11, 6, 20, 14, 25};

/// One side's pieces, packed and turned so that its men move up the numbers.
struct Side {
  uint32_t men;
  uint32_t kings;

  int count() const { return std::popcount(men | kings); }
  int material() const {
    return kManWorth * std::popcount(men) + kKingWorth * std::popcount(kings);
  }
  /// The sum of the rows of the men.
  int advancement() const {
    return std::popcount(men & 0xf0f0f0f0) + 2 * std::popcount(men & 0xff00ff00) +
           4 * std::popcount(men & 0xffff0000);
  }
};

int placement(const Side& side, const Side& enemy, int pieces) {
  int score = 4 * std::popcount(side.men & kCentre) - 2 * std::popcount(side.men & kEdges) +
              6 * std::popcount(side.kings & kCentre) - 5 * std::popcount(side.kings & kEdges);
  // The back row matters while there are men to keep from being crowned.
  score += kBackRow[side.men & 0xf] * std::min(std::popcount(enemy.men), 6) / 6;
  // Early on, men that have not advanced are waiting moves in hand; late, they are far from kings.
  score += side.advancement() * (14 - pieces) / 5;
  if (side.kings != 0 && enemy.kings == 0) score += 15;
  if (pieces <= 8 && side.count() < enemy.count()) {
    score += 12 * std::popcount(side.kings & kDoubleCorners);
  }
  return score;
}

/// How far the kings of the side that is ahead are from their prey, so that they close in.
int pursuit_distance(Bitboard hunters, Bitboard prey) {
  int total = 0;
  for (const int hunter : SetBits(hunters)) {
    int closest = 7;
    for (const int target : SetBits(prey)) {
      const int rows = std::abs(kBoard<8>.row_of(hunter) - kBoard<8>.row_of(target));
      const int columns = std::abs(kBoard<8>.column_of(hunter) - kBoard<8>.column_of(target));
      closest = std::min(closest, std::max({rows, columns, 2}));
    }
    total += closest - 2;
  }
  return total;
}

}  // namespace

GameInfo Checkers::info() const {
  GameInfo info = Draughts::info();
  info.opening_names = {{"9-13", "Edinburgh"},
                        {"9-14", "Double Corner"},
                        {"10-14", "Denny"},
                        {"10-15", "Kelso"},
                        {"11-15", "Old Faithful"},
                        {"11-16", "Bristol"},
                        {"12-16", "Dundee"},
                        {"10-15 23-18", "Kelso Cross"},
                        {"11-16 23-18", "Bristol Cross"},
                        {"11-16 24-19", "Paisley"},
                        {"11-15 21-17", "Switcher"},
                        {"11-15 22-18", "Single Corner"},
                        {"11-15 23-18", "Cross"},
                        {"11-15 24-19", "Second Double Corner"},
                        {"11-15 24-20", "Ayrshire Lassie"},
                        {"11-15 22-17 15-19", "Dyke"},
                        {"11-15 23-19 9-13", "Will o' the Wisp"},
                        {"11-15 22-17 9-13 17-14", "Boston"},
                        {"11-15 23-19 8-11 26-23", "Nailor"},
                        {"11-15 23-19 9-14 27-23", "Defiance"},
                        {"11-15 22-17 8-11 17-13 15-18", "Maid of the Mill"},
                        {"11-15 23-19 8-11 22-17 3-8", "Alma"},
                        {"11-15 23-19 8-11 22-17 4-8", "Old Fourteenth"},
                        {"11-15 23-19 8-11 22-17 9-13", "Laird and Lady"},
                        {"11-15 23-19 8-11 22-17 11-16", "Glasgow"},
                        {"11-15 23-19 8-11 22-17 15-18", "Centre"},
                        {"11-15 23-19 9-14 22-17 5-9", "Fife"},
                        {"11-15 23-19 9-14 22-17 6-9", "Souter"},
                        {"11-15 23-19 9-14 22-17 7-11", "Whilter"},
                        {"11-15 22-17 8-11 17-13 4-8 25-22", "Douglas"}};
  info.barred_openings = {
      "9-13 21-17 10-14",  "9-13 22-18 13-17",  "9-13 23-18 10-14",  "9-13 24-19 10-15",
      "9-13 24-20 12-16",  "9-14 22-17 10-15",  "9-14 23-19 10-15",  "9-14 24-19 10-15",
      "10-14 24-19 11-15", "10-15 21-17 9-14",  "10-15 24-20 11-16", "11-15 21-17 10-14",
      "11-16 21-17 10-14", "11-16 22-18 10-15", "11-16 24-19 10-15", "12-16 22-17 9-14",
      "12-16 22-18 9-14",  "12-16 23-18 9-14",  "12-16 23-19 16x23"};
  return info;
}

void Checkers::generate_jumps(const Position& position, Bitboard takers, Moves& moves) {
  for (const int from : SetBits(takers)) {
    const Move lifted{0, 0, static_cast<uint8_t>(from), static_cast<uint8_t>(from)};
    const Bitboard empty = vacant(position) | bit(from);
    if ((position.kings & bit(from)) != 0) {
      continue_jump<0, 4>(lifted, 0, position.enemy, empty, moves);
    } else if (position.mover == 0) {
      continue_jump<0, 2>(lifted, 0, position.enemy, empty, moves);
    } else {
      continue_jump<2, 2>(lifted, 0, position.enemy, empty, moves);
    }
  }
}

SharedRules checkers_rules(const RuleOptions& options) {
  return std::make_shared<FamilyRules<Checkers>>(Checkers(), options);
}

int Checkers::evaluate(const Position& position) {
  const Bitboard kings = position.kings;
  const Bitboard black_pieces = position.pieces_of(0);
  const Bitboard white_pieces = position.pieces_of(1);
  const uint64_t black_view = small_planes(black_pieces, kings, 0);
  const uint64_t white_view = small_planes(white_pieces, kings, 1);
  const Side black{static_cast<uint32_t>(black_view), static_cast<uint32_t>(black_view >> 32)};
  const Side white{static_cast<uint32_t>(white_view), static_cast<uint32_t>(white_view >> 32)};
  const int pieces = black.count() + white.count();

  const int lead = black.material() - white.material();
  // A lead is worth more the less is left, which makes the side that is ahead trade down.
  int score = lead + 250 * lead / (black.material() + white.material());
  score += placement(black, white, pieces) - placement(white, black, pieces);
  const int freedom = 2 * (count_steps(position) - count_steps(position.passed()));
  score += position.mover == 0 ? freedom : -freedom;
  if (pieces <= 8 && black.count() > white.count()) {
    score -= 3 * pursuit_distance(black_pieces & kings, white_pieces);
  } else if (pieces <= 8 && white.count() > black.count()) {
    score += 3 * pursuit_distance(white_pieces & kings, black_pieces);
  }
  return score;
}

}  // namespace kingmaker::draughts
