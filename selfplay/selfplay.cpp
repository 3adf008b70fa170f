#include "selfplay/selfplay.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

namespace kingmaker {
namespace {

/// One thread's games in flight.
class Worker {
 public:
  Worker(const Rules& rules, const EpisodeSettings& settings, int games) : queries_(games) {
    for (int slot = 0; slot < games; ++slot) episodes_.emplace_back(rules, settings);
  }

  void drop_evaluator() { evaluator_.reset(); }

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
      if (++next_ == episodes_.size()) {
        evaluator_->evaluate(queries_);
        next_ = 0;
      } else if (next_ == started_) {
        episodes_[next_].start(substream(seed, started_++), guidance);
      }
    }
    return std::nullopt;
  }

 private:
  std::vector<Episode> episodes_;
  std::vector<Query> queries_;
  std::unique_ptr<Evaluator> evaluator_;
  size_t next_ = 0;     // the episodes before this one have put their query in the batch
  size_t started_ = 1;  // the episodes from this one on have never been started
  bool vacant_ = true;  // episodes_[next_] needs a new game
};

}  // namespace

struct SelfPlay::Workers : tbb::enumerable_thread_specific<Worker> {
  using enumerable_thread_specific::enumerable_thread_specific;
};

SelfPlay::SelfPlay(SharedRules rules, const EpisodeSettings& settings, int games_in_flight)
    : rules_(std::move(rules)),
      workers_(std::make_unique<Workers>(std::cref(*rules_), settings, games_in_flight)) {}

SelfPlay::~SelfPlay() = default;

std::optional<Harvest> SelfPlay::play(const EvaluatorSource& network, int games, uint64_t seed,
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
  for (const std::optional<FinishedGame>& game : finished) {
    if (!game) {
      workers_->clear();
      return std::nullopt;
    }
    harvest.samples.append(game->samples);
    ++harvest.games;
    harvest.decisive_games += game->decisive ? 1 : 0;
    harvest.plies += static_cast<int64_t>(game->moves.size());
    if (game->moves.size() > harvest.longest_game.size()) harvest.longest_game = game->moves;
  }
  harvest.samples.shrink_to_fit();
  return harvest;
}

}  // namespace kingmaker
