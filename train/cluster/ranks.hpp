// Training on several processes: rank 0 learns and hands out orders, and the others play them.
#pragma once

#include <vector>

#include "train/cluster/link.hpp"
#include "train/supply.hpp"

namespace kingmaker {

/// Rank 0's side. A player has two orders at a time, so that it never waits for the network, and
/// gets another only when the learner takes its games, so that a busy learner holds the players
/// back. A round is the first games to arrive, from whichever ranks.
class Dispatcher final : public Supply {
 public:
  Dispatcher(Link& link, GameInfo game, int max_staleness);

  void order(const Model& model, const Order& order) override;
  bool ready() override;
  Delivery take() override;

 private:
  struct Rank {
    int orders = 0;
    int64_t weights_round = 0;  // of the last that it was sent
    int divisor = 1;            // a slow rank gets smaller orders, so that they stay fresh
  };

  void top_up(int rank);
  void accept(const Message& message);

  Link* link_;
  GameInfo game_;
  int max_staleness_;
  std::vector<Rank> ranks_;
  std::deque<int> wanted_;  // the games of each round that has yet to be taken
  PlayedGames played_;      // towards the first of them
  Lag lag_;
  Order newest_;
  std::string weights_;
  int64_t round_ = 0;
  uint64_t orders_ = 0;
};

/// The other ranks' side. It needs no files: the settings come with the weights. Returns once rank
/// 0 has closed the link, or `stop` is raised.
void play_for_learner(Link& link, const std::atomic<bool>& stop);

}  // namespace kingmaker
