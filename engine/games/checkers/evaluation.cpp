#include "engine/games/checkers/evaluation.hpp"

#include <algorithm>
#include <cstdlib>
#include <initializer_list>

namespace kingmaker::checkers {
namespace {

constexpr uint32_t squares(std::initializer_list<int> numbers) {
  uint32_t set = 0;
  for (const int square : numbers) set |= 1U << (square - 1);
  return set;
}

constexpr int kMan = 100;
constexpr int kKing = 130;
constexpr uint32_t kCentre = squares({10, 11, 14, 15, 18, 19, 22, 23});
constexpr uint32_t kEdges = squares({1, 2, 3, 4, 5, 12, 13, 20, 21, 28, 29, 30, 31, 32});
constexpr uint32_t kDoubleCorners = squares({1, 5, 28, 32});
/// By which of squares 1-4 are held. The bridge, 1 and 3, keeps kings out at the least cost.
constexpr std::array<int, 16> kBackRow{0, 3, 4, 10, 5, 20, 13, 26, 0, 4, 6, 11, 6, 20, 14, 25};

/// One side's pieces, packed and turned so that its men move up the numbers.
struct Army {
  uint32_t men;
  uint32_t kings;

  int count() const { return std::popcount(men | kings); }
  int material() const { return kMan * std::popcount(men) + kKing * std::popcount(kings); }
  /// The sum of the rows of the men.
  int advancement() const {
    return std::popcount(men & 0xf0f0f0f0) + 2 * std::popcount(men & 0xff00ff00) +
           4 * std::popcount(men & 0xffff0000);
  }
};

int placement(const Army& army, const Army& enemy, int pieces) {
  int score = 4 * std::popcount(army.men & kCentre) - 2 * std::popcount(army.men & kEdges) +
              6 * std::popcount(army.kings & kCentre) - 5 * std::popcount(army.kings & kEdges);
  // The back row matters while there are men to keep from being crowned.
  score += kBackRow[army.men & 0xf] * std::min(std::popcount(enemy.men), 6) / 6;
  // Early on, men that have not advanced are waiting moves in hand; late, they are far from kings.
  score += army.advancement() * (14 - pieces) / 5;
  if (army.kings != 0 && enemy.kings == 0) score += 15;
  if (pieces <= 8 && army.count() < enemy.count()) {
    score += 12 * std::popcount(army.kings & kDoubleCorners);
  }
  return score;
}

/// How far the kings of the side that is ahead are from their prey, so that they close in.
int pursuit_distance(uint32_t hunters, uint32_t prey) {
  int total = 0;
  for (const int hunter : SetBits(hunters)) {
    int closest = 7;
    for (const int target : SetBits(prey)) {
      const int rows = std::abs(row_of_square(hunter + 1) - row_of_square(target + 1));
      const int columns = std::abs(column_of_square(hunter + 1) - column_of_square(target + 1));
      closest = std::min(closest, std::max({rows, columns, 2}));
    }
    total += closest - 2;
  }
  return total;
}

}  // namespace

int evaluate(const Position& position) {
  const uint32_t kings = packed(position.kings);
  const uint32_t black_pieces = packed(position.pieces_of(kBlack));
  const uint32_t white_pieces = packed(position.pieces_of(kWhite));
  const uint64_t white_view =
      turned((white_pieces & ~kings) | uint64_t{white_pieces & kings} << 32);
  const Army black{black_pieces & ~kings, black_pieces & kings};
  const Army white{static_cast<uint32_t>(white_view), static_cast<uint32_t>(white_view >> 32)};
  const int pieces = black.count() + white.count();

  const int lead = black.material() - white.material();
  // A lead is worth more the less is left, which makes the side that is ahead trade down.
  int score = lead + 250 * lead / (black.material() + white.material());
  score += placement(black, white, pieces) - placement(white, black, pieces);
  const int freedom = 2 * (position.step_count() - position.passed().step_count());
  score += position.mover == kBlack ? freedom : -freedom;
  if (pieces <= 8 && black.count() > white.count()) {
    score -= 3 * pursuit_distance(black_pieces & kings, white_pieces);
  } else if (pieces <= 8 && white.count() > black.count()) {
    score += 3 * pursuit_distance(white_pieces & kings, black_pieces);
  }
  return score;
}

}  // namespace kingmaker::checkers
