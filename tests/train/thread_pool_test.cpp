#include "train/thread_pool.hpp"

#include <barrier>
#include <future>

#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

bool endless_game(const Enough& enough) {
  while (!enough()) std::this_thread::yield();
  return true;
}

bool no_game(const Enough& /*enough*/) { return false; }

// The jobs wait for each other, so it ends only if every thread takes one.
TEST(ThreadPool, SharedWorkGetsEveryThreadWhetherItPlaysOrSleeps) {
  for (const ThreadPool::Play& play : {ThreadPool::Play(endless_game), ThreadPool::Play(no_game)}) {
    ThreadPool pool(5, play);
    std::barrier all(5);
    std::vector<int> calls(5);
    for (int time = 0; time < 200; ++time) {
      pool.share(5, [&](int index) {
        ++calls[index];
        all.arrive_and_wait();
      });
    }
    EXPECT_THAT(calls, testing::Each(200));
  }
}

TEST(ThreadPool, APlayerKeepsItsGameWhileItTakesJobs) {
  const auto leader = std::this_thread::get_id();
  std::atomic<int> games_taken_up = 0;
  ThreadPool pool(3, [&](const Enough& enough) {
    if (std::this_thread::get_id() != leader) ++games_taken_up;
    return endless_game(enough);
  });
  while (games_taken_up < 2) std::this_thread::yield();
  std::barrier all(3);
  for (int time = 0; time < 20; ++time) pool.share(3, [&](int) { all.arrive_and_wait(); });
  EXPECT_EQ(games_taken_up, 2);
}

TEST(ThreadPool, ATaskHoldsUpNoSharedWorkAndEndsWithTheCrew) {
  std::promise<void> begun;
  std::atomic<int> sum = 0;
  bool ended = false;
  {
    ThreadPool pool(2, endless_game);
    pool.delegate([&](const std::atomic<bool>& dismissed) {
      begun.set_value();
      while (!dismissed) std::this_thread::yield();
      ended = true;
    });
    begun.get_future().wait();
    pool.share(10, [&](int index) { sum += index; });
    EXPECT_FALSE(ended);
  }
  EXPECT_EQ(sum, 45);
  EXPECT_TRUE(ended);
}

TEST(ThreadPool, WhatAnyThreadThrowsReachesTheLeader) {
  const auto leader = std::this_thread::get_id();
  ThreadPool players(3, [&](const Enough&) {
    if (std::this_thread::get_id() != leader) throw Error("in a game");
    return false;
  });
  EXPECT_ERROR(players.play_until([] { return false; }), "in a game");
  ThreadPool learners(3, no_game);
  const auto job = [](int index) {
    if (index == 0) throw Error("in a job");
  };
  EXPECT_ERROR(learners.share(3, job), "in a job");
}

// One thread is held in a game of the first round until the second has been played.
TEST(ThreadPool, PlayersGoOnToTheNextRoundWithoutWaitingForTheLastGame) {
  struct Held : BlankEvaluator {
    explicit Held(std::function<void()> before) : before(std::move(before)) {}
    void evaluate(std::span<Query> batch) override {
      before();
      BlankEvaluator::evaluate(batch);
    }
    std::function<void()> before;
  };
  const SharedRules rules = make_rules("kalah");
  const EpisodeSettings settings{.opening_plies = 0};
  std::atomic<bool> second_begun = false;
  SelfPlay selfplay(rules, settings, 1);
  selfplay.order([&] { return std::make_unique<Held>([&] { second_begun.wait(false); }); }, 1, 1);
  selfplay.order(
      [&] {
        second_begun = true;
        second_begun.notify_all();
        return blank_network();
      },
      20, 2);
  ThreadPool pool(2, std::bind_front(&SelfPlay::work, &selfplay));
  for (const auto& [games, seed] : {std::pair{1, 1}, {20, 2}}) {
    // Each pause hands a game on to whichever thread is free.
    for (int calls = 0; !selfplay.ready(); pool.share(2, [](int) {}))
      pool.play_until([&] { return ++calls % 7 == 0; });
    EXPECT_EQ(selfplay.take().samples.words(),
              SelfPlay(rules, settings, 1).play(blank_network, games, seed, false).samples.words());
  }
}

}  // namespace
}  // namespace kingmaker
