// Analyses what a user names: a position, some moves, or a file of games.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arena/annotation.hpp"

namespace kingmaker {

struct AnalysisRequest {
  std::string player = "shipped";
  GameChoice game{};
  uint64_t seed = 1;
  const std::atomic<bool>* stop = nullptr;
  int lines = 1;  ///< For a position. The best has half of the time, and the rest share the other.
  std::string side{};       ///< The name of the seat whose moves a review is of. Empty for all.
  bool all_figures = true;  ///< Whether every move of a game gets its chances as a comment.
};

struct PositionAnalysis {
  std::unique_ptr<Board> board;
  int table_pieces = 0;  ///< Of the endgame tables that were used.
  /// The best first. A player that gives no scores has only one.
  std::vector<Thought> lines{};
  std::vector<float> priors{};  ///< By move, if the player has a network.
  SharedBook book{};
  std::string opening{};
};

/// A player without a limit of its own thinks for a second.
PositionAnalysis analyse_position(const AnalysisRequest& request, std::string_view fen,
                                  const Notices& notices = {});

/// A game with what a player makes of it.
struct AnalysedGame {
  SharedRules rules;
  GameRecord record;  ///< Annotated.
  int table_pieces = 0;
  std::vector<Remark> remarks{};
  std::optional<PositionAnalysis> position{};  ///< The last, if it has been looked at by itself.
  std::string opening{};
  std::vector<Remark> deciding{};
};

/// Annotates moves, as people type them, and analyses the position that they reach unless the game
/// is over there.
AnalysedGame analyse_moves(const AnalysisRequest& request, std::string_view fen,
                           std::string_view moves, const Notices& notices = {});

/// What a person wants to know of a game, as lines of text.
std::vector<std::string> review_text(const AnalysedGame& game);

/// The first moves of its line.
std::string line_text(const Thought& thought, const Board& board);
/// ", with the 5-piece endgame tables", or nothing for 0.
std::string tables_text(int pieces);
/// The verdict, and the chances unless it is proven. Empty for a player without an opinion.
std::string opinion_text(const Thought& thought, const Board& board);

struct GamesToAnalyse {
  Path file;
  std::string encoding{};
  int64_t most = INT64_MAX;
  int64_t only = 0;  ///< The number of the one game to take, if not 0.
  Path out{};        ///< Each annotated game is added to this file, if there is one.
  /// These are called one at a time, in the order of the file.
  std::function<void(const AnalysedGame&)> on_game = [](const AnalysedGame&) {};
  Warn on_bad_game = [](const std::string&) {};
};

struct GamesAnalysis {
  int64_t games = 0;
  int64_t bad_games = 0;
  int64_t positions = 0;  ///< The games that have no moves.
  Review review{};
};

/// On the threads of the current TBB arena. A game without moves gets a comment on its position. A
/// player without a limit has the steady_limits() of 10 ms for a move, and of 250 ms for that.
GamesAnalysis analyse_games(const AnalysisRequest& request, const GamesToAnalyse& games,
                            const Notices& notices = {});

}  // namespace kingmaker
