#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arena/annotate.hpp"
#include "players/spec.hpp"

namespace kingmaker {

struct AnalysisRequest {
  std::string player = "shipped";
  GameChoice game{};
  uint64_t seed = 1;
  const std::atomic<bool>* stop = nullptr;
};

struct PositionAnalysis {
  std::unique_ptr<Board> board;
  Thought thought;
};

/// A player without a limit of its own thinks for a second.
PositionAnalysis analyse_position(const AnalysisRequest& request, std::string_view fen,
                                  const Notices& notices = {});

/// Each line is the best without the first moves of those before it.
std::vector<Thought> best_lines(Player& player, const Board& board, int count, Limits limits);
/// The chance that a player's network gives each move. Empty for a player without one.
std::vector<float> priors_of(const PlayerSpec& spec, const Board& board);
std::vector<float> priors_of(Evaluator& network, const Board& board);

struct GamesToAnalyse {
  Path file;
  std::string encoding{};
  int64_t most = INT64_MAX;
  Path out{};  ///< Each annotated game is added to this file, if there is one.
  /// These are called one at a time, in the order of the file.
  std::function<void(const GameRecord&)> on_game = [](const GameRecord&) {};
  Warn on_bad_game = [](const std::string&) {};
};

struct GamesAnalysis {
  int64_t games = 0;
  int64_t bad_games = 0;
  Review review{};
};

/// On the threads of the current TBB arena. A player without a limit has 10 ms a move.
GamesAnalysis analyse_games(const AnalysisRequest& request, const GamesToAnalyse& games,
                            const Notices& notices = {});

}  // namespace kingmaker
