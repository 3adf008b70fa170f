// Positions as draughts players write them.
#pragma once

#include <string>
#include <string_view>

#include "engine/games/draughts/position.hpp"

namespace kingmaker::draughts {

/// Reads "B:W21,22,K30:B1-12" or "W:Wa1,Kc3:Bh8". Throws for bad syntax and for an impossible
/// position.
Position parse_fen(const Variant& variant, std::string_view text);
std::string fen_of(const Variant& variant, const Position& position);
/// With the counts towards a draw that have begun.
std::string saved_fen_of(const Variant& variant, const Position& position);

}  // namespace kingmaker::draughts
