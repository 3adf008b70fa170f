#include "engine/search/player.hpp"

#include "io/stopwatch.hpp"

namespace kingmaker {

Thought Searcher::think(const Board& board, const Limits& limits) {
  const Verdict known = oracle_ ? oracle_->verdict(board) : Verdict{};
  if (!known.outcome.finished()) return search(board, limits);
  const auto scratch = board.clone();
  return known.outcome.drawn() ? keep_draw(*scratch, limits)
                               : play_out(*scratch, known.plies, limits);
}

/// The search chooses, but it takes any repetition for a draw and knows nothing of those that
/// spoil a win. So it has only the moves that do not lose, if there are any.
Thought Searcher::keep_draw(Board& board, const Limits& limits) {
  const int seat = board.mover();
  Limits safe = limits;
  for (int move = 0; move < board.move_count(); ++move) {
    board.play(move);
    if (oracle_->outcome(board).lost_by(seat) && std::ranges::count(safe.excluded, move) == 0)
      safe.excluded.push_back(move);
    board.undo();
  }
  const bool all_lose = std::ssize(safe.excluded) == board.move_count();
  Thought searched = search(board, all_lose ? limits : safe);
  board.play(searched.move);
  const Outcome outcome = oracle_->outcome(board);
  searched.value = Value::of(outcome);
  if (outcome.drawn()) searched.score = 0;
  searched.proven = true;
  return searched;
}

/// `plies` is the distance of the board's win or loss.
Thought Searcher::play_out(Board& board, int plies, const Limits& limits) const {
  constexpr size_t kLinePlies = 24;
  const Stopwatch clock;
  const int seat = board.mover();
  Thought thought{.move = best_known_move(*oracle_, board, limits.excluded),
                  .nodes = static_cast<uint64_t>(board.move_count()),
                  .proven = true};
  board.play(thought.move);
  const Outcome outcome = oracle_->outcome(board);
  thought.value = Value::of(outcome);
  if (outcome.decisive()) thought.score = (outcome.won_by(seat) ? 1 : -1) * (kVerdictScore - plies);
  // Where several counts run, each move of the line takes a proof.
  const auto has_time = [&] {
    return !limits.stopped() && (limits.seconds == 0 || clock.seconds() < limits.seconds / 2);
  };
  for (thought.line = {thought.move};
       thought.line.size() < kLinePlies && !board.outcome().finished() && has_time();) {
    board.play(thought.line.emplace_back(best_known_move(*oracle_, board)));
  }
  thought.depth = static_cast<int>(thought.line.size());
  return thought;
}

int best_known_move(const Oracle& oracle, Board& board, const std::vector<int>& excluded) {
  const int seat = board.mover();
  return best_move(board, excluded, [&](int move) {
    board.play(move);
    Verdict known{board.outcome(), -1};
    if (!known.outcome.finished()) known = oracle.verdict(board);
    // An irreversible move is the progress that the distances count towards, so the distance after
    // it only breaks ties.
    const int delay = known.plies + (board.quiet_plies() > 0 ? 200 : 0);
    board.undo();
    return known.outcome.drawn() ? 0
                                 : (known.outcome.won_by(seat) ? 1 : -1) * (kVerdictScore - delay);
  });
}

}  // namespace kingmaker
