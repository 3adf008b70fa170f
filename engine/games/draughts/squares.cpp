#include "engine/games/draughts/notation.hpp"

#include <fmt/format.h>
#include <algorithm>

namespace kingmaker::draughts {
namespace {

/// From an index to its number less one, and back.
int renumbered(const Variant& variant, int index) {
  const int in_row = variant.board->size / 2;
  if (variant.mirrored) index += in_row - 1 - 2 * (index % in_row);
  return variant.white_starts ? variant.board->squares - 1 - index : index;
}

/// From a column to its place from seat 0's left, and back.
int file_of(const Variant& variant, int column) {
  return variant.mirrored ? column : variant.board->size - 1 - column;
}

std::optional<int> square_at(const Variant& variant, int file, int rank) {
  const Bitboard found = variant.board->rows[rank] & variant.board->columns[file_of(variant, file)];
  return found == 0 ? std::nullopt : std::optional(std::countr_zero(found));
}

std::string_view piece_on(const Variant& variant, const Position& position, int at) {
  const bool king = (position.kings & bit(at)) != 0;
  if ((position.occupied() & bit(at)) == 0) return " . ";
  if ((position.pieces_of(white_seat(variant)) & bit(at)) != 0) return king ? "[W]" : "(w)";
  return king ? "[B]" : "(b)";
}

}  // namespace

int number_of(const Variant& variant, int at) {
  return renumbered(variant, variant.board->index_of[at]) + 1;
}

std::string name_of(const Variant& variant, int at) {
  if (!variant.lettered) return std::to_string(number_of(variant, at));
  return {static_cast<char>('a' + file_of(variant, variant.board->column_of(at))),
          static_cast<char>('1' + variant.board->row_of(at))};
}

std::optional<int> numbered_square(const Variant& variant, int64_t number) {
  if (number < 1 || number > variant.board->squares) return std::nullopt;
  return variant.board->bit_of(renumbered(variant, static_cast<int>(number) - 1));
}

std::optional<int> lettered_square(const Variant& variant, char file, char rank) {
  if (variant.board->size != 8 || file < 'a' || file > 'h' || rank < '1' || rank > '8')
    return std::nullopt;
  return square_at(variant, file - 'a', rank - '1');
}

std::string diagram_of(const Variant& variant, const Position& position, int seat_below) {
  const int last = variant.board->size - 1;
  const std::string border = fmt::format("  +{:-<{}}+", "", 3 * variant.board->size);
  std::string text = fmt::format("{0}{0}\n", border);
  for (int down = 0; down <= last; ++down) {
    std::string pieces;
    std::string names;
    for (int across = 0; across <= last; ++across) {
      const std::optional<int> at = seat_below == 0 ? square_at(variant, across, last - down)
                                                    : square_at(variant, last - across, down);
      pieces += at ? piece_on(variant, position, *at) : "   ";
      names += fmt::format("{:>2} ", at ? name_of(variant, *at) : "");
    }
    text += fmt::format("  |{}|  |{}|\n", pieces, names);
  }
  return text + fmt::format("{0}{0}\n   (b) (w) men, [B] [W] kings\n", border);
}

Drawing drawing_of(const Variant& variant, const Position& position) {
  const Geometry& board = *variant.board;
  const double middle = (board.size - 1) / 2.0;
  const int way = variant.white_starts ? 1 : -1;
  Drawing drawing{.style = "squares",
                  .width = 1.0 * board.size,
                  .height = 1.0 * board.size,
                  .kinds = {"man", "king"},
                  .turns = {180, 180}};
  drawing.turns[white_seat(variant)] = 0;
  for (const int at : SetBits(board.all)) {
    const std::string name = name_of(variant, at);
    drawing.cells.push_back({name, way * (file_of(variant, board.column_of(at)) - middle),
                             way * (middle - board.row_of(at)), "Square " + name});
    if ((position.occupied() & bit(at)) == 0) continue;
    drawing.pieces.push_back({name, (position.pieces_of(0) & bit(at)) != 0 ? 0 : 1,
                              (position.kings & bit(at)) != 0 ? 1 : 0});
  }
  return drawing;
}

Position position_with(const Variant& variant, std::span<const Drawing::Piece> pieces, int mover) {
  Position position{.mover = static_cast<uint8_t>(mover)};
  for (const int at : SetBits(variant.board->all)) {
    const auto piece = std::ranges::find(pieces, name_of(variant, at), &Drawing::Piece::cell);
    if (piece == pieces.end()) continue;
    (piece->seat == mover ? position.own : position.enemy) |= bit(at);
    if (piece->kind > 0) position.kings |= bit(at);
  }
  return position;
}

}  // namespace kingmaker::draughts
