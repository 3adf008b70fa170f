#include "engine/games/draughts/tablebase/balance.hpp"

#include <fmt/format.h>
#include <algorithm>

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

std::vector<Material> materials_up_to(int pieces) {
  std::vector<Material> materials;
  for (int own = 1; own < pieces; ++own) {
    for (int enemy = 1; own + enemy <= pieces; ++enemy) {
      for (int own_men = 0; own_men <= own; ++own_men) {
        for (int enemy_men = 0; enemy_men <= enemy; ++enemy_men)
          materials.push_back({own_men, own - own_men, enemy_men, enemy - enemy_men});
      }
    }
  }
  std::ranges::stable_sort(
      materials, {}, [](const Material& each) { return std::pair(each.pieces(), each.men()); });
  return materials;
}

}  // namespace kingmaker::draughts
