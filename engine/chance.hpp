// What a game with chance needs beyond the others.
#pragma once

#include <algorithm>
#include <utility>

#include "engine/game.hpp"
#include "engine/random.hpp"

namespace kingmaker {

/// The one of `count` things within whose share of 0 to 1 `point` lies.
template <class Probability>
int picked_by(double point, int count, Probability probability_of) {
  int index = 0;
  for (; index + 1 < count; ++index) {
    point -= probability_of(index);
    if (point < 0) break;
  }
  return index;
}

/// By the probabilities where chance decides, and else uniformly.
template <Game G>
int random_move(const G& game, const typename G::Position& position, const MoveList<G>& moves,
                Random& random) {
  if constexpr (Diced<G>) {
    if (game.by_chance(position)) {
      return picked_by(random.fraction(), moves.size(),
                       [&](int move) { return game.probability(position, moves[move]); });
    }
  }
  return random.below(moves.size());
}

/// A network judges positions before the roll too, and one more feature tells it which they are.
template <Game G>
class WithChanceFeature : public G {
 public:
  explicit WithChanceFeature(G game) : G(std::move(game)), feature_(G::info().encoding.features) {}

  GameInfo info() const {
    GameInfo game = G::info();
    std::vector<GridCell>& cells = game.encoding.grid.features;
    if (!cells.empty())
      cells.push_back({std::ranges::max(cells, {}, &GridCell::plane).plane + 1, -1, -1});
    for (Symmetry& symmetry : game.symmetries) symmetry.features.push_back(feature_);
    ++game.encoding.features;
    return game;
  }

  void describe(const typename G::Position& position, FeatureSet& features) const {
    if (feature_ % 64 == 0 && feature_ < kMaxFeatures) features.words[feature_ / 64] = 0;
    G::describe(position, features);
    if (G::by_chance(position)) features.set(feature_);
  }

 private:
  int feature_;
};

}  // namespace kingmaker
