#pragma once

#include <string>
#include <vector>

#include "engine/games/draughts/position.hpp"
#include "engine/rules.hpp"

namespace kingmaker::draughts {

/// The Hub protocol's spelling of the family, as Scan and pydraughts use it. In a position the side
/// that moves first is "white" and comes last, so a game that Black starts is turned round and has
/// its colours swapped. Moves keep the game's own numbers, and lettered squares count row by row
/// from a1. A capture is its two ends and then the captured squares.
class Dialect final : public HubDialect {
 public:
  explicit Dialect(const Variant& variant) : variant_(&variant) {}

  std::vector<std::string> variant_names() const override;
  std::string position_text(const Board& board) const override;
  std::string fen_of(std::string_view text) const override;
  std::string move_text(const Board& board, int move) const override;
  int parse_move(const Board& board, std::string_view text) const override;

 private:
  int square_of_letter(int place) const;
  int number_in_move(int at) const;
  std::vector<int64_t> numbers_of(const Board& board, int move) const;

  const Variant* variant_;
};

}  // namespace kingmaker::draughts
