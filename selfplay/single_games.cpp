#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "selfplay/round_queue.hpp"

namespace kingmaker {
namespace {

class SingleGames final : public RoundQueue {
 public:
  SingleGames(const Rules& rules, EpisodeSettings settings)
      : rules_(&rules), settings_(std::move(settings)) {}

  void order(RoundOrder order) override {
    auto round = std::make_shared<Round>(std::move(order));
    const std::scoped_lock lock(mutex_);
    rounds_.push_back(std::move(round));
  }

  bool work(const Enough& enough) override {
    std::unique_ptr<Game> game = next_game(nullptr);
    if (!game) return false;
    std::shared_ptr<Round> round;
    std::unique_ptr<Evaluator> evaluator;
    while (game && !enough()) {
      if (round != game->round) {
        evaluator = game->round->order.network();
        round = game->round;
      }
      if (game->episode.advance(game->query)) {
        evaluator->evaluate({&game->query, 1});
      } else {
        end(*game);
        game = next_game(std::move(game));
      }
    }
    const std::scoped_lock lock(mutex_);
    if (game) paused_.push_back(std::move(game));
    return true;
  }

  bool ready() const override { return rounds_.front()->whole; }

  PlayedGames take() override {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Round> round = rounds_.front();
    rounds_.pop_front();
    std::erase_if(paused_, [&](const auto& game) { return game->round == round; });
    lock.unlock();
    gather(*round);
    return std::move(round->played);
  }

  void drop_games() override {
    rounds_.clear();
    paused_.clear();
  }

 private:
  struct Round {
    explicit Round(RoundOrder wanted)
        : order(std::move(wanted)), finished(order.games), left(order.games), whole(left == 0) {}

    RoundOrder order;
    std::vector<std::optional<FinishedGame>> finished;  // empty once the round has been gathered
    int begun = 0;
    int left;
    std::once_flag gathering;
    PlayedGames played;
    std::atomic<bool> whole;
  };

  struct Game {
    Game(const Rules& rules, const EpisodeSettings& settings) : episode(rules, settings) {}

    Episode episode;
    Query query;
    std::shared_ptr<Round> round;
    size_t number = 0;
  };

  /// A game that some thread has left, or else the first that nobody has begun, or else null.
  /// `spare` is one that is over, whose tree can be used again.
  std::unique_ptr<Game> next_game(std::unique_ptr<Game> spare) {
    std::unique_lock lock(mutex_);
    if (spare) spares_.push_back(std::move(spare));
    if (!paused_.empty()) {
      std::unique_ptr<Game> game = std::move(paused_.front());
      paused_.pop_front();
      return game;
    }
    const auto round = std::ranges::find_if(
        rounds_, [](const auto& each) { return each->begun < each->order.games; });
    if (round == rounds_.end()) return nullptr;
    if (spares_.empty()) spares_.push_back(std::make_unique<Game>(*rules_, settings_));
    std::unique_ptr<Game> game = std::move(spares_.back());
    spares_.pop_back();
    game->round = *round;
    game->number = game->round->begun++;
    lock.unlock();
    const RoundOrder& order = game->round->order;
    game->episode.start(substream(order.seed, game->number), order.guidance);
    return game;
  }

  void end(Game& game) {
    FinishedGame finished = game.episode.finish();
    const std::shared_ptr<Round> round = std::move(game.round);
    std::unique_lock lock(mutex_);
    if (!round->finished.empty()) round->finished[game.number] = std::move(finished);
    if (--round->left > 0) return;
    lock.unlock();
    gather(*round);  // here, so that the learner loses no time to it
    round->whole = true;
  }

  /// Joins the games that have ended. Any that end later are dropped.
  void gather(Round& round) {
    std::call_once(round.gathering, [&] {
      std::unique_lock lock(mutex_);
      auto finished = std::exchange(round.finished, {});
      lock.unlock();
      for (std::optional<FinishedGame>& game : finished) {
        if (game) round.played.add(std::move(*game));
      }
      round.played.samples.shrink_to_fit();
    });
  }

  const Rules* rules_;
  EpisodeSettings settings_;
  std::mutex mutex_;
  std::deque<std::shared_ptr<Round>> rounds_;  // changed only by the thread that orders and takes
  std::deque<std::unique_ptr<Game>> paused_;
  std::vector<std::unique_ptr<Game>> spares_;
};

}  // namespace

std::unique_ptr<RoundQueue> single_games(const Rules& rules, const EpisodeSettings& settings) {
  return std::make_unique<SingleGames>(rules, settings);
}

}  // namespace kingmaker
