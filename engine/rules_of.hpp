#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include "engine/board_of.hpp"
#include "engine/rules.hpp"
#include "engine/search/deepening.hpp"
#include "engine/search/judges.hpp"
#include "engine/search/mcts.hpp"
#include "engine/search/mcts_player.hpp"
#include "io/error.hpp"

namespace kingmaker {

/// Compiles the board and the searches for a Game. One source file for each game includes this.
template <Game Declared>
class RulesOf : public Rules {
  using G = std::conditional_t<Diced<Declared>, WithChanceFeature<Declared>, Declared>;

 public:
  explicit RulesOf(Declared game) : game_(std::move(game)), info_(info_of(game_)) {}

  const GameInfo& info() const override { return *info_; }

  std::unique_ptr<Board> board(std::string_view fen) const override {
    constexpr size_t kMaxFenBytes = 4096;
    if (fen.size() > kMaxFenBytes)
      throw Error("a position may have {} bytes, not {}", kMaxFenBytes, fen.size());
    return std::make_unique<BoardOf<G>>(game_, info_,
                                        fen.empty() ? game_.start() : game_.parse_position(fen));
  }

  std::unique_ptr<Board> adopt(const Board& board) const override {
    return std::make_unique<BoardOf<G>>(game_, dynamic_cast<const BoardOf<G>&>(board));
  }

  std::unique_ptr<TreeSearch> tree_search() const override {
    return std::make_unique<Mcts<G>>(game_, info_->seats());
  }

  std::unique_ptr<Player> baseline(const AlphaBetaSettings& settings) const override {
    if constexpr (Scored<G> && !Diced<G>) {
      return std::make_unique<Deepening<G, HandJudge<G>>>(game_, settings,
                                                          [&] { return HandJudge<G>(game_); });
    } else {
      return make_tree_baseline(*this);
    }
  }

  std::unique_ptr<Player> alpha_beta(const EvaluatorSource& network,
                                     const AlphaBetaSettings& settings) const override {
    if (info_->seats() > 2) {
      throw UsageError("search=alphabeta needs a game for two; with {} seats use search=mcts",
                       info_->seats());
    }
    if constexpr (Diced<G>) {
      throw UsageError("search=alphabeta needs a game without chance; use search=mcts");
    } else {
      return std::make_unique<Deepening<G, NetworkJudge<G>>>(
          game_, settings, [&] { return NetworkJudge<G>(game_, network()); });
    }
  }

 private:
  static std::shared_ptr<const GameInfo> info_of(const G& game) {
    GameInfo info = game.info();
    info.has_chance = Diced<G>;
    info.has_score = Scored<G>;
    info.move_capacity = G::kMoveCapacity;
    return std::make_shared<const GameInfo>(std::move(info));
  }

  G game_;
  std::shared_ptr<const GameInfo> info_;
};

}  // namespace kingmaker
