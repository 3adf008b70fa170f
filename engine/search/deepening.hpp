#pragma once

#include <atomic>
#include <cmath>
#include <future>
#include <memory>
#include <utility>
#include <vector>

#include "engine/rules.hpp"
#include "engine/search/plain_search.hpp"
#include "engine/search/player.hpp"
#include "engine/search/policy_search.hpp"

namespace kingmaker {

/// The alpha-beta player: searches one ply deeper each time until a limit is reached. Further
/// threads run the same search, share out its moves by Claims, and pass on results by the table.
template <Game G, class Judge>
class Deepening final : public Searcher {
 public:
  template <class MakeJudge>
  Deepening(const G& game, const AlphaBetaSettings& settings, MakeJudge make_judge)
      : Searcher(settings.oracle),
        table_(settings.hash_megabytes),
        window_(Judge::kHasPolicy ? static_cast<int>(std::lround(settings.parameters.window))
                                  : kBaselineWindow) {
    for (int thread = 0; thread < settings.threads; ++thread) {
      searches_.push_back(std::make_unique<Search>(
          game, make_judge(), table_, settings.threads > 1 ? &claims_ : nullptr, settings));
    }
  }

  void new_game(uint64_t /*seed*/) override { table_.forget(); }

  Thought search(const Board& board, const Limits& limits) override {
    if (board.move_count() == 1 && !limits.analyse) return {.line = {0}};
    const auto& typed = dynamic_cast<const BoardOf<G>&>(board);
    finished_score_ = 0;
    const int depth = searches_.size() == 1 ? deepen(*searches_[0], typed, limits)
                                            : deepen_together(typed, limits);
    Thought thought = conclusion(typed, depth);
    for (size_t index = 1; index < searches_.size(); ++index)
      thought.nodes += searches_[index]->nodes();
    return thought;
  }

 private:
  using Search =
      std::conditional_t<Judge::kHasPolicy, PolicySearch<G, Judge>, PlainSearch<G, Judge>>;
  static constexpr int kBaselineWindow = 12;

  /// A thread that ends or throws stops the others, and its exception is passed on.
  int deepen_together(const BoardOf<G>& board, const Limits& limits) {
    std::atomic<bool> done = false;
    std::atomic<bool> failed = false;
    const Limits until_done{.depth = limits.depth, .stop = &done, .excluded = limits.excluded};
    const auto assist = [&](size_t index) {
      try {
        deepen(*searches_[index], board, until_done);
      } catch (...) {
        failed = true;
        throw;
      }
    };
    std::vector<std::future<void>> assistants;
    int depth = 0;
    try {
      for (size_t index = 1; index < searches_.size(); ++index)
        assistants.push_back(std::async(std::launch::async, assist, index));
      Limits own = limits;
      own.abandon = &failed;
      depth = deepen(*searches_[0], board, own);
    } catch (...) {
      done = true;
      throw;
    }
    done = true;
    for (std::future<void>& assistant : assistants) assistant.get();
    return depth;
  }

  /// Returns the last depth that was finished.
  int deepen(Search& search, const BoardOf<G>& board, const Limits& limits) {
    search.begin(board, limits);
    const int last = limits.depth > 0 ? std::min(limits.depth, kMaxSearchDepth) : kMaxSearchDepth;
    int finished = 0;
    for (int score = 0; finished < last && kWinScore - std::abs(score) > finished;) {
      score = search_around(search, finished + 1, score);
      if (search.aborted()) break;
      ++finished;
      if (&search == searches_[0].get()) finished_score_ = score;
      if (limits.on_progress) limits.on_progress(conclusion(board, finished));
    }
    return finished;
  }

  /// A narrow window round the last score is much cheaper, and is widened when the score leaves it.
  int search_around(Search& search, int depth, int guess) const {
    constexpr int kFirstNarrowDepth = 5;
    int margin = depth < kFirstNarrowDepth || is_proven(guess) ? 2 * kInfiniteScore
                                                               : window_ + std::abs(guess) / 8;
    int alpha = guess - margin;
    int beta = guess + margin;
    while (true) {
      const int score = search.search_root(depth, std::max(alpha, -kInfiniteScore),
                                           std::min(beta, kInfiniteScore));
      if (search.aborted() || (score > alpha && score < beta)) return score;
      margin *= 2;
      if (score <= alpha) alpha = score - margin;
      if (score >= beta) beta = score + margin;
    }
  }

  Thought conclusion(const BoardOf<G>& board, int depth) {
    Search& search = *searches_[0];
    Thought thought{.move = search.line()[0],
                    .score = search.line_score(),
                    .depth = depth,
                    .nodes = search.nodes(),
                    .line = search.line(),
                    .learned = Judge::kHasPolicy};
    BoardOf<G> leaf = board;
    for (const int move : thought.line) leaf.play(move);
    const int seats = board.info().seats();
    // An iteration that was cut short may have seen one move lose, and not yet the others.
    if (search.aborted() && thought.score < -kMaxEstimate) thought.score = finished_score_;
    thought.proven = is_proven(thought.score);
    if (thought.proven) {
      const int rival = leaf.outcome().lost_by(board.mover()) ? leaf.outcome().winner()
                                                              : (board.mover() + 1) % seats;
      thought.value = Value::of(Outcome::win_for(thought.score > 0 ? board.mover() : rival));
    } else if (thought.score == 0 && (leaf.outcome().drawn() || leaf.verdict().outcome.drawn())) {
      thought.value = Value::of(Outcome::draw());
    } else {
      thought.value = search.judge().value(board, thought.line, thought.score);
    }
    return thought;
  }

  TranspositionTable table_;
  int window_;
  int finished_score_ = 0;
  Claims claims_;
  std::vector<std::unique_ptr<Search>> searches_;
};

}  // namespace kingmaker
