#include "players/luck.hpp"

#include <utility>

namespace kingmaker {
namespace {

class Roller final : public Player {
 public:
  explicit Roller(std::unique_ptr<Player> player) : player_(std::move(player)) {}

  void new_game(uint64_t seed) override {
    seed_ = substream(seed, 3);
    player_->new_game(seed);
  }

  Thought think(const Board& board, const Limits& limits) override {
    if (!board.by_chance()) return player_->think(board, limits);
    Limits all = limits;
    all.excluded.clear();
    all.on_progress = nullptr;
    Thought thought = limits.analyse ? player_->think(board, all) : Thought();
    // A caller may begin a new game with the same seed before every move.
    Random random(substream(substream(seed_, board.plies()), board.key()));
    thought.move = board.random_move(random);
    thought.line = {thought.move};
    return thought;
  }

 private:
  std::unique_ptr<Player> player_;
  uint64_t seed_ = 0;
};

class Varier final : public Player {
 public:
  Varier(std::unique_ptr<Player> player, int points)
      : player_(std::move(player)), points_(points), left_(points) {}

  void new_game(uint64_t seed) override {
    random_ = Random(substream(seed, 4));
    left_ = points_;
    player_->new_game(seed);
  }

  Thought think(const Board& board, const Limits& limits) override {
    Thought chosen = player_->think(board, limits);
    const int best = chosen.score;
    Limits narrow = limits;
    narrow.excluded.push_back(chosen.move);
    // A proven result is not risked, and its quickest way is the one that makes progress.
    while (!limits.analyse && !chosen.proven && std::ssize(narrow.excluded) < board.move_count() &&
           random_.below(2) == 0) {
      Thought next = player_->think(board, narrow);
      if (next.score < best - left_) break;
      narrow.excluded.push_back(next.move);
      next.nodes += chosen.nodes;
      chosen = std::move(next);
    }
    left_ -= std::max(0, best - chosen.score);
    return chosen;
  }

 private:
  std::unique_ptr<Player> player_;
  int points_;
  int left_;
  Random random_;
};

}  // namespace

std::unique_ptr<Player> with_dice(std::unique_ptr<Player> player) {
  return std::make_unique<Roller>(std::move(player));
}

std::unique_ptr<Player> with_variety(std::unique_ptr<Player> player, int points) {
  return std::make_unique<Varier>(std::move(player), points);
}

}  // namespace kingmaker
