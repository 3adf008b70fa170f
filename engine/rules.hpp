#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "engine/board.hpp"
#include "engine/oracle.hpp"
#include "engine/search/parameters.hpp"
#include "engine/search/player.hpp"
#include "engine/search/tree_search.hpp"

namespace kingmaker {

/// How a game's positions and moves are spelled in the Hub protocol.
class HubDialect {
 public:
  virtual ~HubDialect() = default;
  virtual std::string position_text(const Board& board) const = 0;
  virtual std::string fen_of(std::string_view position_text) const = 0;
  virtual std::string move_text(const Board& board, int move) const = 0;
  /// The values of the parameter "variant" that mean this game, the usual one first.
  virtual std::vector<std::string> variant_names() const { return {}; }
  /// Throws if `text` is no legal move.
  virtual int parse_move(const Board& board, std::string_view text) const = 0;
};

/// What the long form of PDN's GameType tag says of how a game is written.
struct GameType {
  bool white_starts = false;
  std::string notation{};  ///< Such as "n2" or "a0". Empty for the short form.
};

struct AlphaBetaSettings {
  int hash_megabytes = 16;
  int threads = 1;
  SearchParameters parameters{};  ///< The baseline takes no notice of them.
  SharedOracle oracle{};
};

/// One variant of one game, with its searches compiled for it. Everything outside engine/ works
/// through this class and Board, and so serves every game without being a template.
class Rules {
 public:
  virtual ~Rules() = default;
  virtual const GameInfo& info() const = 0;

  /// A board at `fen`, or at the start if `fen` is empty.
  virtual std::unique_ptr<Board> board(std::string_view fen) const = 0;
  std::unique_ptr<Board> start() const { return board(""); }

  /// A copy of a board of this variant, in the notation of these rules.
  virtual std::unique_ptr<Board> adopt(const Board& board) const = 0;

  virtual std::unique_ptr<TreeSearch> tree_search() const = 0;
  /// Alpha-beta on the hand-written evaluation. With chance, or without one, a tree search.
  virtual std::unique_ptr<Player> baseline(const AlphaBetaSettings& settings) const = 0;
  /// Alpha-beta on a network. Throws unless the game suits it.
  virtual std::unique_ptr<Player> alpha_beta(const EvaluatorSource& network,
                                             const AlphaBetaSettings& settings) const = 0;

  /// Null for a game that has no endgame tables.
  virtual const Endgames* endgames() const { return nullptr; }
  /// Null for a game that the protocol does not cover.
  virtual const HubDialect* hub_dialect() const { return nullptr; }
  /// The same game in the notation and colours of a record. Null if these are already those.
  virtual std::shared_ptr<const Rules> as_written(const GameType& /*type*/) const {
    return nullptr;
  }
};

using SharedRules = std::shared_ptr<const Rules>;

}  // namespace kingmaker
