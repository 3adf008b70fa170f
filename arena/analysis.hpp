// What a player makes of positions and games.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/rules.hpp"
#include "players/entrant.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker {

struct Review {
  int64_t choices = 0;  ///< Recorded moves that were not forced.
  int64_t agreed = 0;   ///< Those that the player would have made too.
  int64_t mistakes = 0;

  void operator+=(const Review& more) {
    choices += more.choices;
    agreed += more.agreed;
    mistakes += more.mistakes;
  }
};

/// What annotate() makes of one move.
struct Remark {
  int turn;  ///< Among the record's moves and set-up positions, from 0.
  Value before;
  Value after;
  std::string mark;  ///< "?", "??" or empty.
  std::string best;
};

/// Adds the chances after each move of a replayed record, and marks each mistake, with the better
/// line as a variation. What the record says already is kept.
Review annotate(GameRecord& record, const SharedRules& rules, Player& player, Limits limits,
                const std::function<void(const Remark&)>& on_move = {});

/// "Black 12%, draw 80%, White 8%"
std::string chances_text(const Value& value, const GameInfo& game);

struct AnalysisRequest {
  std::string player = "shipped";
  GameChoice game{};
  uint64_t seed = 1;
  const std::atomic<bool>* stop = nullptr;
  int lines = 1;  ///< For a position. The best has half of the time, and the rest share the other.
};

struct PositionAnalysis {
  std::unique_ptr<Board> board;
  int table_pieces = 0;  ///< Of the endgame tables that were used.
  /// The best first. A player that gives no scores has only one.
  std::vector<Thought> lines{};
  std::vector<float> priors{};  ///< By move, if the player has a network.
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
};

/// Annotates moves, as people type them, and analyses the position that they reach unless the game
/// is over there.
AnalysedGame analyse_moves(const AnalysisRequest& request, std::string_view fen,
                           std::string_view moves, const Notices& notices = {});

/// The first moves of its line.
std::string line_text(const Thought& thought, const Board& board);
/// ", with the 5-piece endgame tables", or nothing for 0.
std::string tables_text(int pieces);
/// The verdict, and the chances unless it is proven. Empty for a player without an opinion.
std::string opinion_text(const Thought& thought, const GameInfo& game);

/// Each line is the best without the first moves of those before it.
std::vector<Thought> best_lines(Player& player, const Board& board, int count, Limits limits);
/// The chance that a player's network gives each move. Empty for a player without one.
std::vector<float> priors_of(const PlayerSpec& spec, const Board& board);
std::vector<float> priors_of(Evaluator& network, const Board& board);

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
