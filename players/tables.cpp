#include "players/tables.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "engine/search/player.hpp"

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

int usual_table_pieces(const Rules& rules) {
  return rules.endgames() != nullptr ? rules.endgames()->usual_pieces() : 0;
}

int built_table_pieces(const Rules& rules) {
  return rules.endgames() != nullptr ? rules.endgames()->built_pieces(cache_folder()) : 0;
}

SharedOracle TableCache::open(const Rules& rules, int pieces, const Notices& notices,
                              bool build_large) {
  if (rules.endgames() == nullptr)
    throw UsageError("endgame tables do not apply to {}", rules.info().name);
  const std::scoped_lock lock(mutex_);
  SharedOracle& oracle = opened_[{rules.info().label(), pieces}];
  if (oracle) return oracle;
  const auto on_progress = [&](double share) {
    notices.progress(
        fmt::format("Building the {}-piece endgame tables: {:.0f}%", pieces, 100 * share));
  };
  oracle = rules.endgames()->open({pieces, cache_folder(), build_large, on_progress, notices.warn});
  notices.progress("");
  return oracle;
}

int pieces_on(const Board& board) {
  Query query;
  board.describe(query);
  return query.features.count(board.info().encoding.feature_words());
}

std::optional<TableAnswer> look_up(const Oracle& oracle, Board& board) {
  const bool over = board.outcome().finished();
  const Verdict known = over ? Verdict{board.outcome()} : oracle.verdict(board);
  if (!known.outcome.finished()) return std::nullopt;
  TableAnswer answer{word_for(known.outcome, board.mover()), known.plies};
  if (!over) answer.move = board.move_text(best_known_move(oracle, board));
  return answer;
}

}  // namespace kingmaker
