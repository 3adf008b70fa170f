#include "selfplay/selfplay.hpp"

#include <deque>
#include <list>
#include <mutex>
#include <utility>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace kingmaker {
namespace {

/// What one call asks for.
struct Call {
  const EvaluatorSource& network;
  int games;
  uint64_t seed;
  const std::atomic<bool>& stop;
  double guidance;
};

void add_game(FinishedGame game, Harvest& harvest) {
  const int64_t plies = std::ssize(game.moves);
  harvest.add({std::move(game.samples), 1, game.decisive ? 1 : 0, plies, std::move(game.moves)});
}

}  // namespace

void Harvest::add(const Harvest& more) {
  samples.append(more.samples);
  games += more.games;
  decisive_games += more.decisive_games;
  plies += more.plies;
  if (more.longest_game.size() > longest_game.size()) longest_game = more.longest_game;
}

class SelfPlay::Method {
 public:
  virtual ~Method() = default;
  virtual Harvest play(const Call& call) = 0;
};

/// Each thread plays one game at a time.
class SelfPlay::Singly final : public Method {
 public:
  Singly(const Rules& rules, const EpisodeSettings& settings)
      : episodes_(std::cref(rules), settings) {}

  Harvest play(const Call& call) override {
    tbb::enumerable_thread_specific<std::unique_ptr<Evaluator>> evaluators(call.network);
    std::vector<std::optional<FinishedGame>> finished(call.games);
    const auto play_game = [&](int game) {
      Episode& episode = episodes_.local();
      Evaluator& evaluator = *evaluators.local();
      episode.start(substream(call.seed, game), call.guidance);
      for (Query query; !call.stop.load(std::memory_order_relaxed);
           evaluator.evaluate({&query, 1})) {
        if (episode.advance(query)) continue;
        finished[game] = episode.finish();
        return;
      }
    };
    tbb::parallel_for(0, call.games, play_game, tbb::simple_partitioner());
    Harvest harvest;
    for (std::optional<FinishedGame>& game : finished) {
      if (game) add_game(std::move(*game), harvest);
    }
    return harvest;
  }

 private:
  tbb::enumerable_thread_specific<Episode> episodes_;
};

/// A group of games makes a batch. There are two groups for each thread, so that one is searched
/// while the other is evaluated. The first games to end are the short ones, so they are handed over
/// in the order in which they began.
class SelfPlay::InBatches final : public Method {
 public:
  InBatches(const Rules& rules, EpisodeSettings settings, int batch, int first_batch,
            GameOrder order)
      : rules_(&rules),
        settings_(std::move(settings)),
        batch_(batch),
        first_batch_(first_batch),
        order_(order) {}

  Harvest play(const Call& call) override {
    const int threads = tbb::this_task_arena::max_concurrency();
    while (std::ssize(groups_) < 2 * threads) waiting_.push_back(&groups_.emplace_back());
    try {
      tbb::parallel_for(
          0, threads, [&](int) { work(call); }, tbb::simple_partitioner());
    } catch (...) {
      drop_games();
      throw;
    }
    Harvest harvest;
    for (auto game = begun_.begin(); game != begun_.end() && harvest.games < call.games;) {
      if (*game) add_game(std::move(**game), harvest);
      game = *game ? begun_.erase(game) : std::next(game);
    }
    ready_ = 0;
    unready_ = begun_.begin();
    count_ready();
    return harvest;
  }

 private:
  using Games = std::list<std::optional<FinishedGame>>;

  struct Group {
    std::vector<Episode> episodes;
    std::vector<Query> queries;
    std::vector<Games::iterator> games;
    size_t next = 0;  // the episodes before this one have put their query in the batch
  };

  bool is_over(const Call& call) const { return call.stop || ready_ >= call.games; }

  /// After an evaluator has failed, some games have no answer to go on from.
  void drop_games() {
    waiting_.clear();
    groups_.clear();
    begun_.clear();
    unready_ = begun_.end();
    ready_ = 0;
  }

  void count_ready() {
    for (; unready_ != begun_.end() && *unready_; ++unready_) ++ready_;
  }

  /// Groups take turns, so that the oldest game goes on whichever threads are free.
  void work(const Call& call) {
    if (is_over(call)) return;
    const std::unique_ptr<Evaluator> evaluator = call.network();
    Group* out = nullptr;
    while (!is_over(call)) {
      Group* group = take();
      const bool full = advance(*group, call);
      if (full) evaluator->collect_and_submit(group->queries);
      give_back(full ? std::exchange(out, group) : group);
    }
    evaluator->collect();
    give_back(out);
  }

  Group* take() {
    const std::scoped_lock lock(mutex_);
    Group* group = waiting_.front();
    waiting_.pop_front();
    const auto size = std::min<size_t>(batch_, first_batch_ + ended_ / (2 * groups_.size()));
    if (size > group->queries.size()) group->queries.resize(size);
    return group;
  }

  void give_back(Group* group) {
    const std::scoped_lock lock(mutex_);
    if (group != nullptr) waiting_.push_back(group);
  }

  /// Returns false if the call is over before every game has a query.
  bool advance(Group& group, const Call& call) {
    for (size_t& slot = group.next; slot < group.queries.size();) {
      if (slot == group.episodes.size()) {
        group.episodes.emplace_back(*rules_, settings_);
        group.games.push_back(begin_game(group.episodes.back(), call));
      }
      if (group.episodes[slot].advance(group.queries[slot])) {
        ++slot;
        continue;
      }
      end_game(group.games[slot], group.episodes[slot].finish());
      group.games[slot] = begin_game(group.episodes[slot], call);
      if (is_over(call)) return false;
    }
    group.next = 0;
    return true;
  }

  Games::iterator begin_game(Episode& episode, const Call& call) {
    std::unique_lock lock(mutex_);
    const auto game = begun_.emplace(begun_.end());
    if (unready_ == begun_.end()) unready_ = game;
    const uint64_t seed = substream(call.seed, started_++);
    lock.unlock();
    episode.start(seed, call.guidance);
    return game;
  }

  void end_game(Games::iterator place, FinishedGame game) {
    const std::scoped_lock lock(mutex_);
    *place = std::move(game);
    ++ended_;
    if (order_ == GameOrder::kAsEnded) {
      begun_.splice(unready_, begun_, place);
      unready_ = place;
    }
    count_ready();
  }

  const Rules* rules_;
  EpisodeSettings settings_;
  size_t batch_;
  size_t first_batch_;
  GameOrder order_;
  std::mutex mutex_;
  std::deque<Group> groups_;
  std::deque<Group*> waiting_;
  Games begun_;                             // and not handed over yet
  Games::iterator unready_ = begun_.end();  // the first of them that has not ended
  std::atomic<int> ready_ = 0;              // how many are before that one
  size_t started_ = 0;
  size_t ended_ = 0;
};

SelfPlay::SelfPlay(SharedRules rules, const EpisodeSettings& settings, int games_in_flight,
                   int first_in_flight, GameOrder order)
    : rules_(std::move(rules)) {
  if (games_in_flight == 1) {
    method_ = std::make_unique<Singly>(*rules_, settings);
  } else {
    method_ =
        std::make_unique<InBatches>(*rules_, settings, games_in_flight, first_in_flight, order);
  }
}

SelfPlay::~SelfPlay() = default;

std::optional<Harvest> SelfPlay::play(const EvaluatorSource& network, int games, uint64_t seed,
                                      const std::atomic<bool>& stop, double guidance) {
  Harvest harvest = play_some(network, games, seed, stop, guidance);
  return harvest.games == games ? std::optional(std::move(harvest)) : std::nullopt;
}

Harvest SelfPlay::play_some(const EvaluatorSource& network, int games, uint64_t seed,
                            const std::atomic<bool>& stop, double guidance) {
  Harvest harvest = method_->play({network, games, seed, stop, guidance});
  harvest.samples.shrink_to_fit();
  return harvest;
}

}  // namespace kingmaker
