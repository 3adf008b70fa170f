#include "engine/games/draughts/tablebase/material.hpp"

#include <algorithm>

namespace kingmaker::draughts {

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
