// The games of the draughts family, as values of one set of rules.
//
// A man steps diagonally forward. Capture is compulsory and must be finished. The pieces taken are
// lifted only when the move ends, so until then they block, and none is jumped twice. A man whose
// move ends on the far row is crowned. A player with no move loses.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "engine/games/draughts/geometry.hpp"

namespace kingmaker::draughts {

/// Which of several captures may be chosen.
enum class Priority : uint8_t {
  kFree,
  kMostPieces,
  kRanked,  ///< Most pieces, then a king as the taker, then most kings, then kings met earliest.
};

/// A limit on the length of an ending in which both sides have a king. The count begins when the
/// ending arises.
struct Countdown {
  enum Kind : uint8_t {
    kUnused,
    kLoneKing,            ///< The pieces are those of its opponent.
    kLoneKingOnDiagonal,  ///< The same, while the lone king is alone on the long diagonal.
    kBalance,             ///< The pieces are both sides'. A capture or a crowning restarts it.
  };

  Kind kind = kUnused;
  int least_pieces = 0;
  int most_pieces = 0;
  int moves = 0;  ///< By each side.
  int least_kings = 1;
  bool counts_lone_king = false;  ///< It ends with the lone king's last move, whoever began.
};

constexpr int kMostCountdowns = 5;
constexpr int kMostPiecesInBalance = 7;

struct Variant {
  std::string_view name;
  std::string_view title{};
  int game_type;  ///< In the PDN standard.
  const Geometry* board = &kBoard<8>;

  bool men_capture_backwards = false;
  bool men_take_kings = true;
  /// A flying king goes any distance along a free diagonal. It lands on any free square behind its
  /// victim, but on one from which it can capture again if there is one. Captures with the same
  /// ends and victims are then one move.
  bool kings_fly = false;
  /// A man that reaches the far row in mid-capture goes on as a king.
  bool crowns_in_passing = false;
  Priority priority = Priority::kFree;

  int drawing_occurrence = 3;
  int quiet_limit = 80;  ///< So many plies without a capture or a move of a man are a draw.
  std::array<Countdown, kMostCountdowns> countdowns{};

  bool white_starts = true;  ///< Black has the low numbers either way.
  bool lettered = false;     ///< Squares are written a1 to h8.
  bool mirrored = false;     ///< Each player has a dark corner on the right.
  char capture_sign = 'x';
  bool spells_paths = false;  ///< A capture is written in full even where its ends would do.
  int points_for_win = 1;
};

inline constexpr Variant kAmerican{
    .name = "checkers", .game_type = 21, .white_starts = false, .spells_paths = true};

inline constexpr Variant kInternational{
    .name = "international",
    .title = "International draughts",
    .game_type = 20,
    .board = &kBoard<10>,
    .men_capture_backwards = true,
    .kings_fly = true,
    .priority = Priority::kMostPieces,
    .quiet_limit = 50,
    .countdowns = {{{Countdown::kLoneKing, 1, 2, 5}, {Countdown::kLoneKing, 3, 3, 16}}},
    .points_for_win = 2};

/// The FMJD's for the small board.
inline constexpr std::array<Countdown, kMostCountdowns> kCountdownsOf64{
    {{Countdown::kLoneKing, 1, 2, 5},
     {Countdown::kLoneKing, 3, 12, 15, 3},
     {Countdown::kLoneKingOnDiagonal, 3, 3, 5},
     {Countdown::kBalance, 4, 5, 30},
     {Countdown::kBalance, 6, kMostPiecesInBalance, 60}}};

inline constexpr Variant kRussian{.name = "russian",
                                  .title = "Russian draughts",
                                  .game_type = 25,
                                  .men_capture_backwards = true,
                                  .kings_fly = true,
                                  .crowns_in_passing = true,
                                  .quiet_limit = 30,
                                  .countdowns = kCountdownsOf64,
                                  .lettered = true,
                                  .capture_sign = ':'};

inline constexpr Variant kBrazilian{.name = "brazilian",
                                    .title = "Brazilian draughts",
                                    .game_type = 26,
                                    .men_capture_backwards = true,
                                    .kings_fly = true,
                                    .priority = Priority::kMostPieces,
                                    .quiet_limit = 30,
                                    .countdowns = kCountdownsOf64,
                                    .lettered = true};

inline constexpr Variant kPool{.name = "pool",
                               .title = "Pool checkers",
                               .game_type = 23,
                               .men_capture_backwards = true,
                               .kings_fly = true,
                               .quiet_limit = 60,
                               .countdowns = {{{Countdown::kLoneKing, 3, 3, 13, 3, true}}},
                               .white_starts = false};

/// The same game as it is written outside America.
inline constexpr Variant kUnifiedPool = [] {
  Variant unified = kPool;
  unified.white_starts = unified.lettered = true;
  return unified;
}();

inline constexpr Variant kItalian{.name = "italian",
                                  .title = "Italian draughts",
                                  .game_type = 22,
                                  .men_take_kings = false,
                                  .priority = Priority::kRanked,
                                  .drawing_occurrence = 4,
                                  .mirrored = true};

}  // namespace kingmaker::draughts
