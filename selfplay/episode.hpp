#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/random.hpp"
#include "engine/rules.hpp"
#include "selfplay/samples.hpp"

namespace kingmaker {

/// train/settings.cpp describes each of these.
struct EpisodeSettings {
  TreeSettings search{.simulations = 20,
                      .gumbel = true,
                      .value_scale = 2,
                      .exploration = 1,
                      .temperature = 1,
                      .keeps_tree = true};
  int opening_plies = 24;
  double random_move_rate = 0.03;
  double td_lambda = 0.75;
  double settled_chance = 0.9;
  int quiet_plies = 40;
  int max_moves = 200;
};

struct FinishedGame {
  Samples samples;
  std::vector<int> moves;
  bool decisive = false;
};

/// One game of self-play, which pauses whenever it needs the network.
class Episode {
 public:
  Episode(const Rules& rules, EpisodeSettings settings);

  /// `guidance` is that of TreeSettings, for this game.
  void start(uint64_t seed, double guidance = 0);
  /// Plays on until a position needs evaluating and writes it to `query`, where the next call
  /// expects the answer. Returns false once the game is over.
  bool advance(Query& query);
  /// The game and its samples, once advance() has returned false.
  FinishedGame finish();

 private:
  struct Decision {
    Value value;
    int mover;
    float lambda;  // the share of its target that comes from what followed
  };

  bool over() const;
  Value final_value() const;
  void roll(Query& scratch);
  void play_searched_move(Query& scratch);

  const Rules* rules_;
  EpisodeSettings settings_;
  std::unique_ptr<TreeSearch> tree_;
  std::unique_ptr<Board> board_;
  Random random_;
  bool searching_ = false;
  bool settled_ = false;
  bool plays_on_ = false;
  Value searched_;  // by the last search
  Samples samples_;
  std::vector<Decision> decisions_;
};

}  // namespace kingmaker
