#include "engine/games/draughts/tablebase/balance.hpp"

#include <fmt/format.h>

namespace kingmaker::draughts {

std::string Balance::name() const {
  return fmt::format("{}m{}k-{}m{}k", material_.own_men, material_.own_kings, material_.enemy_men,
                     material_.enemy_kings);
}

std::vector<Balance> balances_of(const Geometry& board, int least, int most) {
  const auto strength = [](const Material& side) {
    return std::pair(side.own_men + side.own_kings, side.own_kings);
  };
  std::vector<Balance> balances;
  for (const Material& material : materials_up_to(most)) {
    if (material.pieces() >= least && strength(material) >= strength(material.mirrored()))
      balances.emplace_back(board, material);
  }
  return balances;
}

}  // namespace kingmaker::draughts
