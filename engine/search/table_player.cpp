#include "engine/search/table_player.hpp"

#include "engine/search/score.hpp"
#include "io/stopwatch.hpp"

namespace kingmaker {
namespace {

class TablePlayer final : public Player {
 public:
  TablePlayer(SharedRules rules, std::unique_ptr<Player> searcher)
      : rules_(std::move(rules)), searcher_(std::move(searcher)) {}

  void new_game(uint64_t seed) override { searcher_->new_game(seed); }

  Thought think(const Board& board, const Limits& limits) override {
    constexpr size_t kLinePlies = 24;
    const Stopwatch clock;
    const auto informed = rules_->adopt(board);
    const Verdict known = informed->verdict();
    if (!known.outcome.finished()) return searcher_->think(board, limits);
    if (known.outcome.drawn()) return keep_draw(*informed, limits);
    Thought thought{.move = best_known_move(*informed, limits.excluded),
                    .nodes = static_cast<uint64_t>(board.move_count()),
                    .proven = true};
    informed->play(thought.move);
    const Outcome outcome = informed->known_outcome();
    thought.value = Value::of(outcome);
    if (outcome.decisive())
      thought.score = (outcome.won_by(board.mover()) ? 1 : -1) * (kVerdictScore - known.plies);
    // Where several counts run, each move of the line takes a proof.
    const auto has_time = [&] {
      return !limits.stopped() && (limits.seconds == 0 || clock.seconds() < limits.seconds / 2);
    };
    for (thought.line = {thought.move};
         thought.line.size() < kLinePlies && !informed->outcome().finished() && has_time();) {
      informed->play(thought.line.emplace_back(best_known_move(*informed)));
    }
    thought.depth = static_cast<int>(thought.line.size());
    return thought;
  }

 private:
  /// The search chooses, but it takes any repetition for a draw and knows nothing of those that
  /// spoil a win. So it has only the moves that do not lose, if there are any.
  Thought keep_draw(Board& informed, const Limits& limits) {
    const int seat = informed.mover();
    Limits safe = limits;
    for (int move = 0; move < informed.move_count(); ++move) {
      informed.play(move);
      if (informed.known_outcome().lost_by(seat) && std::ranges::count(safe.excluded, move) == 0)
        safe.excluded.push_back(move);
      informed.undo();
    }
    const bool all_lose = std::ssize(safe.excluded) == informed.move_count();
    Thought searched = searcher_->think(informed, all_lose ? limits : safe);
    informed.play(searched.move);
    searched.value = Value::of(informed.known_outcome());
    if (informed.known_outcome().drawn()) searched.score = 0;
    searched.proven = true;
    return searched;
  }

  SharedRules rules_;
  std::unique_ptr<Player> searcher_;
};

}  // namespace

int best_known_move(Board& board, const std::vector<int>& excluded) {
  const int seat = board.mover();
  return best_move(board, excluded, [&](int move) {
    board.play(move);
    Verdict known{board.outcome(), -1};
    if (!known.outcome.finished()) known = board.verdict();
    // An irreversible move is the progress that the distances count towards, so the distance after
    // it only breaks ties.
    const int delay = known.plies + (board.quiet_plies() > 0 ? 200 : 0);
    board.undo();
    return known.outcome.drawn() ? 0
                                 : (known.outcome.won_by(seat) ? 1 : -1) * (kVerdictScore - delay);
  });
}

std::unique_ptr<Player> make_table_player(SharedRules rules, std::unique_ptr<Player> searcher) {
  return std::make_unique<TablePlayer>(std::move(rules), std::move(searcher));
}

}  // namespace kingmaker
