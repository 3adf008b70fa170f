#include <deque>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/fixtures.hpp"
#include "train/cluster/ranks.hpp"
#include "train/sample_folder.hpp"

namespace kingmaker {
namespace {

using nlohmann::json;

/// Two players that answer the oldest order at once, unless its rank is stalled.
class Players final : public Link {
 public:
  int rank() const override { return 0; }
  int ranks() const override { return 3; }
  int threads() const override { return 1; }
  int cores() const override { return 3; }
  const std::atomic<bool>& closed() const override { return never; }
  void close() override {}

  void send(Message message) override {
    orders.emplace_back(message.rank,
                        json::parse(message.bytes.substr(0, message.bytes.find('\n'))));
    EXPECT_TRUE(seeds.insert(orders.back().second["seed"].get<uint64_t>()).second);
  }

  std::optional<Message> receive(double /*seconds*/) override {
    const auto order =
        std::ranges::find_if(orders, [&](const auto& each) { return each.first != stalled; });
    auto [rank, header] = *order;
    orders.erase(order);
    header.update({{"decisive_games", 0}, {"plies", 0}, {"longest_game", json::array()}});
    const Samples none;
    return Message{rank, header.dump() + "\n" + encode_shard("checkers", {&none})};
  }

  std::deque<std::pair<int, json>> orders;
  std::set<uint64_t> seeds;
  int stalled = 0;
  std::atomic<bool> never = false;
};

class DispatcherTest : public testing::Test {
 protected:
  Delivery round() {
    dispatcher.order(model, {.games = 16});
    EXPECT_TRUE(dispatcher.ready());
    return dispatcher.take();
  }

  GameInfo game = make_rules("checkers")->info();
  Model model = untrained_model(game, {.width = 64}, 1);
  Players players;
  Dispatcher dispatcher{players, game, 4};
};

TEST_F(DispatcherTest, PlayersGetNoFurtherThanTwoOrdersAheadOfTheLearner) {
  for (int count = 0; count < 10; ++count) {
    const Delivery delivery = round();
    EXPECT_EQ(delivery.played.games, 16);
    EXPECT_EQ(delivery.lag.value_or(Lag()).rounds, std::min(count, 2));
    EXPECT_EQ(players.orders.size(), 4);
  }
}

TEST_F(DispatcherTest, AStalledRankHoldsNothingUpAndItsStaleGamesAreDropped) {
  players.stalled = 2;
  for (int count = 0; count < 6; ++count) EXPECT_EQ(round().played.games, 16);
  players.stalled = 0;
  const Lag lag = round().lag.value_or(Lag());
  EXPECT_EQ(lag.dropped_games, 16);
  EXPECT_LE(lag.rounds, 4);
  EXPECT_EQ(players.orders[1].first, 2);
  EXPECT_EQ(players.orders[1].second["games"], 2) << "halved for each of its two orders";
}

}  // namespace
}  // namespace kingmaker
