#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "engine/rules.hpp"
#include "engine/search/alphabeta.hpp"

namespace kingmaker {

/// The alpha-beta player: searches one ply deeper each time until a limit is reached.
template <Game G, class Judge>
class Deepening final : public Player {
 public:
  template <class MakeJudge>
  Deepening(const G& game, const AlphaBetaSettings& settings, MakeJudge make_judge)
      : table_(settings.hash_megabytes), search_(game, make_judge(), table_) {}

  void new_game(uint64_t /*seed*/) override { table_.forget(); }

  Thought think(const Board& board, const Limits& limits) override {
    if (board.move_count() == 1 && !limits.analyse) return {.line = {0}};
    const auto& typed = dynamic_cast<const BoardOf<G>&>(board);
    search_.begin(typed, limits);
    const int last = limits.depth > 0 ? std::min(limits.depth, kMaxSearchDepth) : kMaxSearchDepth;
    int finished = 0;
    while (finished < last) {
      const int score = search_.search_root(finished + 1, -kInfiniteScore, kInfiniteScore);
      if (search_.aborted()) break;
      ++finished;
      if (limits.on_progress) limits.on_progress(conclusion(typed, finished));
      if (kWinScore - std::abs(score) <= finished) break;  // no deeper search finds a quicker end
    }
    return conclusion(typed, finished);
  }

 private:
  Thought conclusion(const BoardOf<G>& board, int depth) {
    Thought thought{.move = search_.line()[0],
                    .score = search_.line_score(),
                    .depth = depth,
                    .nodes = search_.nodes(),
                    .line = search_.line()};
    BoardOf<G> leaf = board;
    for (const int move : thought.line) leaf.play(move);
    const int seats = board.info().seats();
    if (is_proven(thought.score)) {
      const int rival = leaf.outcome().lost_by(board.mover()) ? leaf.outcome().winner()
                                                              : (board.mover() + 1) % seats;
      thought.value = Value::of(Outcome::win_for(thought.score > 0 ? board.mover() : rival));
    } else if (thought.score == 0 && (leaf.outcome().drawn() || leaf.verdict().outcome.drawn())) {
      thought.value = Value::of(Outcome::draw());
    } else {
      thought.value = search_.judge().value(leaf.position(), thought.score, board.mover(), seats);
    }
    return thought;
  }

  TranspositionTable table_;
  AlphaBeta<G, Judge> search_;
};

}  // namespace kingmaker
