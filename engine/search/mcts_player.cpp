#include "engine/search/mcts_player.hpp"

#include <algorithm>
#include <condition_variable>
#include <future>
#include <mutex>
#include <utility>

#include "engine/random.hpp"
#include "engine/search/player.hpp"
#include "io/error.hpp"
#include "io/stopwatch.hpp"

namespace kingmaker {
namespace {

/// One move's allowance of simulations, which it gives to the tree a slice at a time.
class Allowance {
 public:
  /// Each ply of a baseline's `depth` doubles the simulations.
  Allowance(const Limits& limits, uint64_t slice, int depth)
      : limits_(limits),
        slice_(slice),
        left_(limits.nodes > 0 ? std::min(limits.nodes, kMost) : kMost) {
    if (depth > 0) left_ = std::min(left_, uint64_t{8} << std::min(depth, 30));
  }

  uint64_t take() {
    const uint64_t slice = std::min(left_, slice_);
    left_ -= slice;
    return slice;
  }
  bool spent() const { return left_ == 0; }
  bool time_is_up() const {
    return limits_.stopped() || (limits_.seconds > 0 && clock_.seconds() >= limits_.seconds);
  }
  bool report_is_due() {
    if (!limits_.on_progress || clock_.seconds() < next_report_) return false;
    next_report_ *= 2;
    return true;
  }

 private:
  // With what a kept tree brings along, a count of visits still holds this many.
  static constexpr uint64_t kMost = 2'000'000'000;

  const Limits& limits_;
  uint64_t slice_;
  uint64_t left_;
  Stopwatch clock_;
  double next_report_ = 0.05;
};

/// A turn at the tree takes a few microseconds, which is less than waking a thread that has slept.
void take_turn(std::unique_lock<std::mutex>& lock) {
  constexpr double kPatience = 1e-4;
  for (const Stopwatch clock; clock.seconds() < kPatience;) {
    if (lock.try_lock()) return;
  }
  lock.lock();
}

class MctsPlayer final : public Searcher {
 public:
  /// Each network gets a thread. A null one stands for playouts, or with `judges` for the score.
  MctsPlayer(const Rules& rules, std::vector<std::unique_ptr<Evaluator>> networks,
             TreeSettings settings, int batch, bool judges = false)
      : Searcher(settings.oracle),
        tree_(rules.tree_search()),
        networks_(std::move(networks)),
        settings_(std::move(settings)),
        batch_(batch),
        judges_(judges),
        queries_(networks_.size() * batch) {}

  void new_game(uint64_t seed) override {
    random_ = Random(seed);
    tree_->forget();
  }

  Thought search(const Board& board, const Limits& limits) override {
    if (board.move_count() == 1 && !limits.analyse) return {.line = {0}};
    constexpr uint64_t kSlice = 8;  // simulations between looks at the clock
    Allowance allowance(limits, std::max<uint64_t>(kSlice, batch_), judges_ ? limits.depth : 0);
    settings_.simulations = allowance.take();
    settings_.excluded = limits.excluded;
    tree_->begin(board, settings_, random_.bits());
    if (queries_.size() > 1) {
      search_in_batches(board, limits, allowance);
      return conclusion(board);
    }
    for (answer_leaves(); !allowance.spent() && tree_->extend(allowance.take()); answer_leaves()) {
      if (allowance.time_is_up()) break;
      if (allowance.report_is_due()) limits.on_progress(conclusion(board));
    }
    return conclusion(board);
  }

 private:
  void answer_leaves() {
    Query& query = queries_[0];
    while (tree_->next_leaf(query)) {
      if (networks_[0]) {
        networks_[0]->evaluate({&query, 1});
      } else if (judges_) {
        tree_->judge(query);
      } else {
        tree_->play_out(query);
      }
      tree_->receive(query);
    }
  }

  /// The threads take turns at the tree, and evaluate their leaves at the same time. One that
  /// throws stops the others.
  void search_in_batches(const Board& board, const Limits& limits, Allowance& allowance) {
    std::mutex mutex;
    std::condition_variable answered;
    int busy = 0;
    bool over = false;
    uint64_t leaves = 0;
    const auto run = [&](size_t thread, std::unique_lock<std::mutex>& lock) {
      const int slot = static_cast<int>(thread) * batch_;
      while (!over) {
        // A batch that is large beside the tree would be chosen almost blind.
        const auto room =
            std::span(queries_).subspan(slot, std::min<uint64_t>(batch_, 1 + leaves / 8));
        const int count = tree_->next_leaves(room, slot);
        if (count > 0) {
          ++busy;
          lock.unlock();
          networks_[thread]->evaluate(room.first(count));
          take_turn(lock);
          --busy;
          tree_->receive_leaves(room.first(count), slot);
          leaves += count;
          answered.notify_all();
        }
        const bool more = !allowance.spent() && tree_->extend(allowance.take());
        const bool stuck = count == 0 && busy > 0;  // until another thread's answers come
        const bool has_move = leaves > 1 || (count == 0 && !stuck);
        if ((count == 0 && !stuck && !more) || (has_move && allowance.time_is_up())) over = true;
        if (thread == 0 && has_move && allowance.report_is_due())
          limits.on_progress(conclusion(board));
        if (stuck && !over) answered.wait(lock);
      }
    };
    const auto work = [&](size_t thread) {
      std::unique_lock lock(mutex, std::defer_lock);
      take_turn(lock);
      const auto end = [&] {
        if (!lock.owns_lock()) lock.lock();
        over = true;
        answered.notify_all();
      };
      try {
        run(thread, lock);
      } catch (...) {
        end();
        throw;
      }
      end();
    };
    std::vector<std::future<void>> assistants;
    for (size_t thread = 1; thread < networks_.size(); ++thread)
      assistants.push_back(std::async(std::launch::async, work, thread));
    work(0);
    for (std::future<void>& assistant : assistants) assistant.get();
  }

  Thought conclusion(const Board& board) {
    const TreeReport& report = tree_->report();
    const std::vector<int> line = tree_->line(report.best);
    return {.move = report.best,
            .value = report.value,
            .score = score_for_mover(report.value, board),
            .depth = static_cast<int>(line.size()),
            .nodes = report.simulations,
            .line = line,
            .proven = report.proven,
            .learned = networks_[0] != nullptr};
  }

  std::unique_ptr<TreeSearch> tree_;
  std::vector<std::unique_ptr<Evaluator>> networks_;
  TreeSettings settings_;
  int batch_;
  bool judges_;
  Random random_;
  std::vector<Query> queries_;
};

}  // namespace

int score_for_mover(const Value& value, const Board& board) {
  const int seats = board.info().seats();
  return static_cast<int>(100 * log_odds(value.rotated(seats - board.mover(), seats)));
}

std::unique_ptr<Player> make_tree_player(const Rules& rules, std::unique_ptr<Evaluator> network,
                                         const TreeSettings& settings) {
  std::vector<std::unique_ptr<Evaluator>> networks;
  networks.push_back(std::move(network));
  return std::make_unique<MctsPlayer>(rules, std::move(networks), settings, 1);
}

std::unique_ptr<Player> make_tree_baseline(const Rules& rules) {
  return std::make_unique<MctsPlayer>(rules, std::vector<std::unique_ptr<Evaluator>>(1),
                                      TreeSettings(), 1, /*judges=*/true);
}

std::unique_ptr<Player> make_batched_tree_player(const Rules& rules, const EvaluatorSource& network,
                                                 const TreeSettings& settings, int threads,
                                                 int batch) {
  if (threads < 1 || batch < 1 || int64_t{threads} * batch > TreeSearch::kMostLeavesOut) {
    throw UsageError("threads times batch must be from 1 to {}, not {} times {}",
                     TreeSearch::kMostLeavesOut, threads, batch);
  }
  std::vector<std::unique_ptr<Evaluator>> networks(threads);
  std::ranges::generate(networks, network);
  return std::make_unique<MctsPlayer>(rules, std::move(networks), settings, batch);
}

}  // namespace kingmaker
