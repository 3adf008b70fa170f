#include "selfplay/selfplay.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

namespace kingmaker {
namespace {

/// One thread's games in flight. Where they make batches there are two groups of them, and one is
/// searched while the other is evaluated.
class Worker {
 public:
  Worker(const Rules& rules, const EpisodeSettings& settings, int batch)
      : batch_(batch), queries_(batch > 1 ? 2 * batch : 1) {
    for (size_t slot = 0; slot < queries_.size(); ++slot) episodes_.emplace_back(rules, settings);
  }

  void drop_evaluator() {
    if (evaluator_) evaluator_->collect();
    evaluator_.reset();
  }

  /// Plays until one game ends. Any game that it starts is seeded from `seed`.
  std::optional<FinishedGame> finish_one(const EvaluatorSource& network, uint64_t seed,
                                         const std::atomic<bool>& stop, double guidance) {
    if (!evaluator_) evaluator_ = network();
    if (vacant_) episodes_[next_].start(seed, guidance);
    vacant_ = false;
    while (!stop.load(std::memory_order_relaxed)) {
      if (!episodes_[next_].advance(queries_[next_])) {
        vacant_ = true;
        return episodes_[next_].finish();
      }
      if (++next_ % batch_ == 0) evaluate(std::span(queries_).subspan(next_ - batch_, batch_));
      if (next_ == episodes_.size()) {
        next_ = 0;
      } else if (next_ == started_) {
        episodes_[next_].start(substream(seed, started_++), guidance);
      }
    }
    return std::nullopt;
  }

 private:
  void evaluate(std::span<Query> group) {
    if (batch_ == 1) return evaluator_->evaluate(group);
    evaluator_->collect_and_submit(group);
  }

  size_t batch_;
  std::vector<Episode> episodes_;
  std::vector<Query> queries_;
  std::unique_ptr<Evaluator> evaluator_;
  size_t next_ = 0;     // the episodes before this one have put their query in the batch
  size_t started_ = 1;  // the episodes from this one on have never been started
  bool vacant_ = true;  // episodes_[next_] needs a new game
};

}  // namespace

void Harvest::add(const Harvest& more) {
  samples.append(more.samples);
  games += more.games;
  decisive_games += more.decisive_games;
  plies += more.plies;
  if (more.longest_game.size() > longest_game.size()) longest_game = more.longest_game;
}

struct SelfPlay::Workers : tbb::enumerable_thread_specific<Worker> {
  using enumerable_thread_specific::enumerable_thread_specific;
};

SelfPlay::SelfPlay(SharedRules rules, const EpisodeSettings& settings, int games_in_flight)
    : rules_(std::move(rules)),
      workers_(std::make_unique<Workers>(std::cref(*rules_), settings, games_in_flight)) {}

SelfPlay::~SelfPlay() = default;

std::optional<Harvest> SelfPlay::play(const EvaluatorSource& network, int games, uint64_t seed,
                                      const std::atomic<bool>& stop, double guidance) {
  Harvest harvest = play_some(network, games, seed, stop, guidance);
  return harvest.games == games ? std::optional(std::move(harvest)) : std::nullopt;
}

Harvest SelfPlay::play_some(const EvaluatorSource& network, int games, uint64_t seed,
                            const std::atomic<bool>& stop, double guidance) {
  for (Worker& worker : *workers_) worker.drop_evaluator();
  std::vector<std::optional<FinishedGame>> finished(games);
  tbb::parallel_for(
      0, games,
      [&](int game) {
        finished[game] =
            workers_->local().finish_one(network, substream(seed, game), stop, guidance);
      },
      tbb::simple_partitioner());
  Harvest harvest;
  for (std::optional<FinishedGame>& game : finished) {
    if (!game) continue;
    const int64_t plies = std::ssize(game->moves);
    harvest.add(
        {std::move(game->samples), 1, game->decisive ? 1 : 0, plies, std::move(game->moves)});
  }
  if (harvest.games < games) workers_->clear();
  harvest.samples.shrink_to_fit();
  return harvest;
}

}  // namespace kingmaker
