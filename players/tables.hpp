#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "engine/rules.hpp"
#include "io/error.hpp"

namespace kingmaker {

/// $KINGMAKER_CACHE, else $XDG_CACHE_HOME/kingmaker, else ~/.cache/kingmaker.
Path cache_folder();

// The size of the tables that players use unasked, and of the largest in that folder. Both are 0
// for a game that has none.
int usual_table_pieces(const Rules& rules);
int built_table_pieces(const Rules& rules);

/// The endgame tables that have been opened from that folder. Any number of threads may use one.
class TableCache {
 public:
  /// They are built if need be. Throws UsageError for a game that has none.
  SharedOracle open(const Rules& rules, int pieces, const Notices& notices = {},
                    bool build_large = false);

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, int>, SharedOracle> opened_;
};

/// The size of the smallest tables that could hold a position of draughts.
int pieces_on(const Board& board);

/// What the tables say of a position, for its mover.
struct TableAnswer {
  std::string value;  ///< "win", "draw" or "loss".
  int plies = 0;
  std::optional<std::string> move{};  ///< The best, unless the game is over.
};

/// Empty if the position has too many pieces.
std::optional<TableAnswer> look_up(const Oracle& oracle, Board& board);

}  // namespace kingmaker
