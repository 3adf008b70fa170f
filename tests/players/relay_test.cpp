#include "players/relay.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <thread>

#include "io/error.hpp"

namespace kingmaker {
namespace {

/// Answers with a query's mover plus an offset, and refuses a negative one.
class Echo final : public Evaluator {
 public:
  Echo(float offset, std::atomic<int>& calls) : offset_(offset), calls_(&calls) {}

  void evaluate(std::span<Query> batch) override {
    ++*calls_;
    for (Query& query : batch) {
      if (query.mover < 0) throw Error("no such seat");
      query.logits[0] = static_cast<float>(query.mover) + offset_;
    }
  }

 private:
  float offset_;
  std::atomic<int>* calls_;
};

class RelayTest : public testing::Test {
 protected:
  static constexpr int kThreads = 12;

  EvaluatorSource echo(float offset) {
    return Relay::relayed([this, offset] { return std::make_unique<Echo>(offset, calls_); });
  }

  static void run(int cores, const std::function<void(int)>& work) {
    Relay relay(cores);
    std::vector<std::jthread> threads(kThreads);
    for (int index = 0; index < kThreads; ++index)
      threads[index] = std::jthread([&, index] { relay.take_part([&] { work(index); }); });
  }

  std::atomic<int> calls_ = 0;
};

TEST_F(RelayTest, EachThreadGetsItsOwnNetworksAnswerAndOnlySoManyRunAtOnce) {
  const std::array networks{echo(100), echo(200)};
  std::atomic<int> running = 0;
  run(2, [&](int index) {
    const auto network = networks[index % 2]();
    for (int round = 0; round < 50 + index; ++round) {
      EXPECT_LE(++running, 2);
      std::this_thread::yield();
      --running;
      Query query;
      query.mover = index + round;
      network->evaluate({&query, 1});
      EXPECT_EQ(query.logits[0], index + round + 100 * (1 + index % 2));
    }
  });
}

TEST_F(RelayTest, AllWhoTakePartShareOneBatch) {
  const EvaluatorSource network = echo(0);
  std::latch all_there(kThreads);
  run(kThreads, [&](int) {
    all_there.arrive_and_wait();
    Query query;
    for (int round = 0; round < 10; ++round) network()->evaluate({&query, 1});
  });
  EXPECT_EQ(calls_, 10);
}

TEST_F(RelayTest, AFailureReachesEveryoneInItsBatch) {
  const EvaluatorSource network = echo(0);
  std::latch all_there(kThreads);
  run(kThreads, [&](int index) {
    all_there.arrive_and_wait();
    Query query;
    query.mover = index - 1;
    EXPECT_THROW(network()->evaluate({&query, 1}), Error);
  });
}

}  // namespace
}  // namespace kingmaker
