#include "arena/game_check.hpp"

#include <sstream>

#include "arena/live_game.hpp"
#include "records/pdn/reader.hpp"
#include "records/pdn/replay.hpp"
#include "records/pdn/writer.hpp"

namespace kingmaker {
namespace {

/// Saves the game from its position after `skipped` plies, and says what goes wrong, if anything.
std::string fault_in_saving(const SharedRules& rules, const Board& played, int skipped) try {
  const auto start = played.clone();
  while (start->plies() > skipped) start->undo();
  const std::vector<int> moves(played.history().begin() + skipped, played.history().end());
  if (rules->board(start->saved_fen())->move_texts() != start->move_texts())
    return "";  // the fault is its text's
  const LiveGame table(rules, Opening{start->saved_fen(), moves}, {});
  std::istringstream text(to_pdn(table.record(rules->info().seat_names)));
  std::optional<GameRecord> record = PdnReader(text, "UTF-8").next();
  if (!record) return "it reads back as no game";
  const Replay replay = Replayer(rules, Replayer::kOnlyTheseRules).replay(*record);
  if (record->fault) return record->fault->cause;
  return replay.board->history() == moves && replay.board->fen() == table.board().fen()
             ? ""
             : "it reads back as another game";
} catch (const Error& error) {
  return error.what();
}

}  // namespace

GameCheck check_game(const SharedRules& rules, int64_t positions, uint64_t seed) {
  return check_invariants(*rules, positions, seed, [&](const Board& board, GameCheck& report) {
    // A fault of another kind would only show again here.
    if (!report.failures.empty()) return;
    const std::string fault =
        fault_in_saving(rules, board, report.games % 2 == 0 ? 0 : board.plies() / 2);
    if (!fault.empty())
      report.fail("records", "the saved game does not read back: " + fault, &board);
  });
}

}  // namespace kingmaker
