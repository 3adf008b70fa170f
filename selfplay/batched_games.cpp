#include <algorithm>
#include <deque>
#include <list>
#include <mutex>
#include <utility>

#include "selfplay/round_queue.hpp"

namespace kingmaker {
namespace {

/// A group of games makes a batch. A thread has two groups at a time, so that one is searched
/// while the other is evaluated.
class BatchedGames final : public RoundQueue {
 public:
  BatchedGames(const Rules& rules, EpisodeSettings settings, int batch, int first_batch,
               GameOrder order)
      : rules_(&rules),
        settings_(std::move(settings)),
        batch_(batch),
        first_batch_(first_batch),
        game_order_(order) {}

  void order(RoundOrder order) override {
    const std::scoped_lock lock(mutex_);
    wanted_ += sizes_.emplace_back(order.games);
    if (order.games == 0) return;
    newest_ = std::move(order);
    ++orders_;
  }

  /// Groups take turns, so that the oldest game goes on whichever threads are free.
  bool work(const Enough& enough) override {
    std::unique_lock lock(mutex_);
    if (ready_ >= wanted_) return false;
    const RoundOrder order = newest_;
    bool over = false;
    const Enough is_over = [&, number = orders_.load()] {
      return over = over || ready_ >= wanted_ || orders_ != number || enough();
    };
    lock.unlock();
    const std::unique_ptr<Evaluator> evaluator = order.network();
    Group* out = nullptr;
    while (!is_over()) {
      Group* group = next_group();
      const bool full = advance(*group, order, is_over);
      if (full) evaluator->collect_and_submit(group->queries);
      give_back(full ? std::exchange(out, group) : group);
    }
    evaluator->collect();
    give_back(out);
    return true;
  }

  bool ready() const override { return ready_ >= sizes_.front(); }

  PlayedGames take() override {
    const std::scoped_lock lock(mutex_);
    PlayedGames played;
    for (auto game = begun_.begin(); game != begun_.end() && played.games < sizes_.front();) {
      if (*game) played.add(std::move(**game));
      game = *game ? begun_.erase(game) : std::next(game);
    }
    ready_ = 0;
    unready_ = begun_.begin();
    count_ready();
    wanted_ -= sizes_.front();
    sizes_.pop_front();
    return played;
  }

  void drop_games() override {
    sizes_.clear();
    waiting_.clear();
    groups_.clear();
    begun_.clear();
    unready_ = begun_.end();
    wanted_ = ready_ = 0;
  }

 private:
  using Games = std::list<std::optional<FinishedGame>>;

  struct Group {
    std::vector<Episode> episodes;
    std::vector<Query> queries;
    std::vector<Games::iterator> games;
    size_t next = 0;  // the episodes before this one have put their query in the batch
  };

  void count_ready() {
    for (; unready_ != begun_.end() && *unready_; ++unready_) ++ready_;
  }

  Group* next_group() {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty()) waiting_.push_back(&groups_.emplace_back());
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

  /// Returns false if the spell is over before every game has a query.
  bool advance(Group& group, const RoundOrder& order, const Enough& is_over) {
    for (size_t& slot = group.next; slot < group.queries.size();) {
      if (slot == group.episodes.size()) {
        group.episodes.emplace_back(*rules_, settings_);
        group.games.push_back(begin_game(group.episodes.back(), order));
      }
      if (group.episodes[slot].advance(group.queries[slot])) {
        ++slot;
        continue;
      }
      end_game(group.games[slot], group.episodes[slot].finish());
      group.games[slot] = begin_game(group.episodes[slot], order);
      if (is_over()) return false;
    }
    group.next = 0;
    return true;
  }

  Games::iterator begin_game(Episode& episode, const RoundOrder& order) {
    std::unique_lock lock(mutex_);
    const auto game = begun_.emplace(begun_.end());
    if (unready_ == begun_.end()) unready_ = game;
    const uint64_t seed = substream(order.seed, started_++);
    lock.unlock();
    episode.start(seed, order.guidance);
    return game;
  }

  void end_game(Games::iterator place, FinishedGame game) {
    const std::scoped_lock lock(mutex_);
    *place = std::move(game);
    ++ended_;
    if (game_order_ == GameOrder::kAsEnded) {
      begun_.splice(unready_, begun_, place);
      unready_ = place;
    }
    count_ready();
  }

  const Rules* rules_;
  EpisodeSettings settings_;
  size_t batch_;
  size_t first_batch_;
  GameOrder game_order_;
  std::mutex mutex_;
  RoundOrder newest_;
  std::atomic<int64_t> orders_ = 0;
  std::deque<int> sizes_;        // of the rounds that have yet to be taken
  std::atomic<int> wanted_ = 0;  // their sum
  std::deque<Group> groups_;
  std::deque<Group*> waiting_;
  Games begun_;                             // and not handed over yet
  Games::iterator unready_ = begun_.end();  // the first of them that has not ended
  std::atomic<int> ready_ = 0;              // how many are before that one
  size_t started_ = 0;
  size_t ended_ = 0;
};

}  // namespace

std::unique_ptr<RoundQueue> batched_games(const Rules& rules, const EpisodeSettings& settings,
                                          int batch, int first_batch, GameOrder order) {
  return std::make_unique<BatchedGames>(rules, settings, batch, first_batch, order);
}

}  // namespace kingmaker
