#include "players/tables.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <mutex>

#include "engine/search/table_player.hpp"
#include "io/error.hpp"

namespace kingmaker {

Path cache_folder() {
  for (const auto& [variable, below] : {std::pair{"KINGMAKER_CACHE", ""},
                                        {"XDG_CACHE_HOME", "kingmaker"},
                                        {"HOME", ".cache/kingmaker"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return Path(value) / below;
  }
  return ".kingmaker-cache";
}

SharedRules rules_with_tables(const Rules& rules, int pieces, const Notices& notices,
                              bool build_large) {
  // Opening checks every byte of the small tables, so a process does it once however many players
  // use the tables.
  static std::mutex mutex;
  static std::map<std::pair<std::string, int>, SharedRules> loaded;
  const std::scoped_lock lock(mutex);
  SharedRules& informed = loaded[{rules.info().label(), pieces}];
  if (informed) return informed;
  const auto on_progress = [&](double share) {
    notices.progress(
        fmt::format("Building the {}-piece endgame tables: {:.0f}%", pieces, 100 * share));
  };
  const auto on_warning = [&](std::string_view text) { notices.warn(std::string(text)); };
  informed = rules.with_tables({pieces, cache_folder(), build_large, on_progress, on_warning});
  notices.progress("");
  return informed;
}

SharedRules rules_with_tables(const Rules& rules) {
  return rules_with_tables(rules, rules.info().automatic_table_pieces);
}

int pieces_on(const Board& board) {
  Query query;
  board.describe(query);
  int pieces = 0;
  for (const uint64_t word : query.features.words) pieces += std::popcount(word);
  return pieces;
}

std::optional<TableAnswer> look_up(const Rules& informed, std::string_view fen) {
  const auto board = informed.board(fen);
  const bool over = board->outcome().finished();
  const Verdict known = over ? Verdict{board->outcome()} : board->verdict();
  if (!known.outcome.finished()) return std::nullopt;
  TableAnswer answer{known.outcome.drawn()                  ? "draw"
                     : known.outcome.won_by(board->mover()) ? "win"
                                                            : "loss",
                     known.plies};
  if (!over) answer.move = board->move_text(best_known_move(*board));
  return answer;
}

}  // namespace kingmaker
