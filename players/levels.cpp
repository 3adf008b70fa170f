#include "players/levels.hpp"

#include <array>

#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {

std::span<const Level> levels() {
  static constexpr std::array kLevels{
      Level{"child", "Child", 0.9, 2, false},     Level{"beginner", "Beginner", 0.6, 10, false},
      Level{"casual", "Casual", 0.25, 20, false}, Level{"club", "Club", 0, 60, false},
      Level{"expert", "Expert", 0, 1500, true},   Level{"full", "Full strength", 0, 0, true}};
  return kLevels;
}

const Level& level_named(std::string_view id) {
  std::vector<std::string> ids;
  for (const Level& level : levels()) {
    if (level.id == id) return level;
    ids.emplace_back(level.id);
  }
  throw UsageError("there is no level '{}'; the levels are {}", excerpt(id), join(ids, ", "));
}

PlayerSpec Level::seated(PlayerSpec spec, const GameInfo& game) const {
  if (!tables) spec.table_pieces = 0;
  if (spec.kind == PlayerKind::kShipped && nodes > 0)
    spec.model = std::make_shared<const Model>(reference_model(game));
  return spec;
}

Limits Level::limits(const Board& board, Random& random) const {
  Limits limits{.nodes = nodes};
  for (int move = 0; move < board.move_count(); ++move) {
    if (random.uniform() < oversight) limits.excluded.push_back(move);
  }
  if (std::ssize(limits.excluded) == board.move_count())
    limits.excluded.erase(limits.excluded.begin() + random.below(board.move_count()));
  return limits;
}

}  // namespace kingmaker
