#include "engine/sketch.hpp"

#include <algorithm>

namespace kingmaker {
namespace {

std::string column_name(int column) {
  constexpr int kLetters = 26;
  return (column < kLetters ? "" : column_name(column / kLetters - 1)) +
         static_cast<char>('a' + column % kLetters);
}

}  // namespace

std::vector<SketchCell> sketch_of(const Board& board) {
  const GameInfo& game = board.info();
  const Grid& grid = game.encoding.grid;
  std::vector<SketchCell> cells;
  if (game.own_look || grid.features.empty() || grid.features.size() > kMaxFeatures) return cells;
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column)
      cells.push_back({column_name(column) + std::to_string(grid.rows - row)});
  }
  int planes = 0;
  for (const GridCell at : grid.features) planes = std::max(planes, at.row < 0 ? 0 : at.plane + 1);
  const int kinds = std::max(1, planes / game.seats());
  Query query;
  board.describe(query);
  for (int feature = 0; feature < std::ssize(grid.features); ++feature) {
    const auto [plane, row, column] = grid.features[feature];
    if (row < 0 || row >= grid.rows || column < 0 || column >= grid.columns) continue;
    const size_t index = row * grid.columns + column;
    SketchCell& cell =
        cells[game.turned_for_mover && board.mover() == 1 ? cells.size() - 1 - index : index];
    cell.used = true;
    if (!query.features.test(feature) || plane / kinds >= game.seats()) continue;
    cell.seat = (board.mover() + plane / kinds) % game.seats();
    cell.kind = plane % kinds;
  }
  return cells;
}

std::vector<std::string> places_of(const Board& board, int move) {
  std::vector<std::string> own = board.route(move);
  if (own != std::vector{board.move_text(move)}) return own;
  const std::vector<SketchCell> before = sketch_of(board);
  if (before.empty()) return own;
  const auto next = board.clone();
  next->play(move);
  const std::vector<SketchCell> after = sketch_of(*next);
  std::vector<std::string> left;
  std::vector<std::string> filled;
  std::vector<std::string> taken;
  for (size_t at = 0; at < before.size(); ++at) {
    const bool was_own = before[at].seat == board.mover();
    if (was_own != (after[at].seat == board.mover()))
      (was_own ? left : before[at].seat < 0 ? filled : taken).push_back(before[at].name);
  }
  const std::vector<std::string>& reached = filled.empty() ? taken : filled;
  if (reached.size() != 1) return {};
  return left.size() == 1 ? std::vector{left[0], reached[0]} : reached;
}

}  // namespace kingmaker
