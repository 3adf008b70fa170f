#include "engine/drawing.hpp"

#include <algorithm>
#include <map>

#include "engine/board.hpp"

namespace kingmaker {
namespace {

std::string column_name(int column) {
  constexpr int kLetters = 26;
  return (column < kLetters ? "" : column_name(column / kLetters - 1)) +
         static_cast<char>('a' + column % kLetters);
}

int seat_on(const Drawing& drawing, const Drawing::Cell& cell) {
  const auto found = std::ranges::find(drawing.pieces, cell.name, &Drawing::Piece::cell);
  return found == drawing.pieces.end() ? -1 : found->seat;
}

}  // namespace

Drawing draw_grid(const Board& board) {
  const GameInfo& game = board.info();
  const Grid& grid = game.encoding.grid;
  Drawing drawing{game.pieces_drop ? "drop" : "grid", 1.0 * grid.columns, 1.0 * grid.rows};
  if (grid.features.size() > kMaxFeatures) return drawing;
  int planes = 0;
  for (const GridCell at : grid.features) planes = std::max(planes, at.row < 0 ? 0 : at.plane + 1);
  const int kinds = std::max(1, planes / game.seats());
  drawing.kinds.resize(kinds);

  Query query;
  board.describe(query);
  std::map<std::pair<int, int>, Drawing::Piece> by_place;
  for (int feature = 0; feature < std::ssize(grid.features); ++feature) {
    const auto [plane, row, column] = grid.features[feature];
    if (row < 0 || row >= grid.rows || column < 0 || column >= grid.columns) continue;
    const std::pair place = game.turned_for_mover && board.mover() == 1
                                ? std::pair(grid.rows - 1 - row, grid.columns - 1 - column)
                                : std::pair(row, column);
    const std::string name = column_name(place.second) + std::to_string(grid.rows - place.first);
    by_place.insert({place, {name, -1}});
    if (query.features.test(feature) && plane / kinds < game.seats())
      by_place[place] = {name, (board.mover() + plane / kinds) % game.seats(), plane % kinds};
  }
  for (const auto& [place, piece] : by_place) {
    drawing.cells.push_back(
        {piece.cell, place.second - (grid.columns - 1) / 2.0, place.first - (grid.rows - 1) / 2.0});
    if (piece.seat >= 0) drawing.pieces.push_back(piece);
  }
  return drawing;
}

std::vector<std::string> places_of(const Board& board, int move) {
  std::vector<std::string> own = board.route(move);
  if (own != std::vector{board.move_text(move)}) return own;
  const Drawing before = board.drawing();
  if (before.cells.empty()) return own;
  const auto next = board.clone();
  next->play(move);
  const Drawing after = next->drawing();
  std::vector<std::string> left;
  std::vector<std::string> filled;
  std::vector<std::string> taken;
  for (const Drawing::Cell& cell : before.cells) {
    const int owner = seat_on(before, cell);
    const bool was_own = owner == board.mover();
    if (was_own != (seat_on(after, cell) == board.mover()))
      (was_own ? left : owner < 0 ? filled : taken).push_back(cell.name);
  }
  const std::vector<std::string>& reached = filled.empty() ? taken : filled;
  if (reached.size() != 1) return {};
  return left.size() == 1 ? std::vector{left[0], reached[0]} : reached;
}

}  // namespace kingmaker
