#include "engine/games/checkers/notation.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"

namespace kingmaker::checkers {
namespace {

constexpr std::array<std::string_view, 2> kSideNames{"Black", "White"};

int side_of(char letter) {
  if (letter == 'b' || letter == 'r') return kBlack;
  if (letter == 'w') return kWhite;
  throw Error("expected the side B or W, not '{}'", excerpt({&letter, 1}));
}

int square_of(std::string_view text) {
  const auto square = to_integer(text);
  if (!square || *square < 1 || *square > 32) {
    throw Error("'{}' is not a square from 1 to 32", excerpt(text));
  }
  return static_cast<int>(*square);
}

/// Places one item of a side's list: "12", "k30" or "1-12".
void place(std::string_view item, Bitboard& side, Position& position) {
  const bool king = item.front() == 'k';
  if (king) item.remove_prefix(1);
  const size_t dash = item.find('-');
  const int first = square_of(item.substr(0, dash));
  const int last = dash == std::string_view::npos ? first : square_of(item.substr(dash + 1));
  if (last < first) throw Error("the range {} runs backwards", item);
  for (int square = first; square <= last; ++square) {
    const Bitboard target = bit(bit_of_square(square));
    if ((position.empty() & target) == 0) throw Error("square {} is given twice", square);
    side |= target;
    if (king) position.kings |= target;
  }
}

void require_possible(const Position& position) {
  if ((position.own | position.enemy) == 0) throw Error("the board is empty");
  for (const int side : {kBlack, kWhite}) {
    const Bitboard pieces = position.pieces_of(side);
    if (std::popcount(pieces) > 12) throw Error("{} has more than 12 pieces", kSideNames[side]);
    if (const Bitboard uncrowned = pieces & ~position.kings & kCrowningRow[side]) {
      throw Error("{} has an uncrowned man on {}, in its crowning row", kSideNames[side],
                  square_of_bit(std::countr_zero(uncrowned)));
    }
  }
}

Position read_fields(std::string_view text) {
  while (text.ends_with('.')) text.remove_suffix(1);
  const std::vector<std::string_view> fields = split(text, ':');
  if (fields.size() < 3 || fields[0].size() != 1) {
    throw Error("expected the side to move and two lists of squares, as in B:W21-32:B1-12");
  }
  Position position{.mover = side_of(fields[0][0])};
  std::array<bool, 2> listed{};
  for (size_t index = 1; index < fields.size(); ++index) {
    const std::string_view field = fields[index];
    if (field.empty()) continue;
    // Some programs add the count of quiet plies (H) and the move number (F).
    if (const auto count = to_integer(field.substr(1)); count && *count >= 0 && index >= 3) {
      if (field[0] == 'h')
        position.quiet_plies = static_cast<int>(std::min<int64_t>(*count, kQuietPlyLimit));
      if (field[0] == 'h' || field[0] == 'f') continue;
    }
    const int side = side_of(field[0]);
    if (std::exchange(listed[side], true)) throw Error("{} is listed twice", kSideNames[side]);
    for (const std::string_view item : split(field.substr(1), ',')) {
      if (!item.empty())
        place(item, side == position.mover ? position.own : position.enemy, position);
    }
  }
  require_possible(position);
  if (!listed[kBlack] || !listed[kWhite]) throw Error("it lists the squares of only one side");
  return position;
}

/// With Black at the bottom, a1 is square 4 and h8 is 29. A light square is 0.
int lettered_square(char file, char rank) {
  const int column = file - 'a';
  const int row = rank - '1';
  return (column + row) % 2 == 0 ? 4 * row + 4 - column / 2 : 0;
}

/// The squares in a move's text; empty if it holds anything else.
FixedList<int, 12> squares_in(std::string_view typed) {
  const std::string text = lowercase(typed);
  FixedList<int, 12> squares;
  for (size_t at = 0; at < text.size();) {
    const size_t digits =
        std::find_if_not(text.begin() + at, text.end(), is_digit) - text.begin() - at;
    int square = 0;
    if (text[at] >= 'a' && text[at] <= 'h' && text[at + 1] >= '1' && text[at + 1] <= '8') {
      square = lettered_square(text[at], text[at + 1]);
      at += 2;
    } else if (digits == 1 || (digits > 0 && digits % 2 == 0)) {
      // Without separators each square has two digits, as in 0811.
      const size_t length = std::min<size_t>(digits, 2);
      square = static_cast<int>(to_integer(text.substr(at, length)).value_or(0));
      at += length;
    } else if (text[at] == '-' || text[at] == 'x' || text[at] == ':' || is_space(text[at])) {
      ++at;
      continue;
    } else {
      return {};
    }
    // Where two legs of a jump meet, their square is written twice.
    if (squares.size() > 1 && squares[squares.size() - 1] == square) continue;
    if (squares.size() == 12) return {};
    squares.push_back(square);
  }
  return squares;
}

bool passes_through(const FixedList<int, 12>& path, const FixedList<int, 12>& squares) {
  int found = 1;
  for (int step = 1; step + 1 < path.size() && found + 1 < squares.size(); ++step) {
    if (path[step] == squares[found]) ++found;
  }
  return found + 1 == squares.size();
}

}  // namespace

Position parse_fen(std::string_view text) {
  try {
    return read_fields(lowercase(trim(plainly_typed(text))));
  } catch (const Error& error) {
    throw Error("bad FEN '{}': {}", excerpt(text), error.what());
  }
}

std::string fen_of(const Position& position) {
  std::string fen = position.mover == kBlack ? "B" : "W";
  for (const int side : {kWhite, kBlack}) {
    std::vector<std::string> items;
    for (const int index : SetBits(position.pieces_of(side))) {
      items.push_back(
          fmt::format("{}{}", (position.kings & bit(index)) != 0 ? "K" : "", square_of_bit(index)));
    }
    fen += (side == kWhite ? ":W" : ":B") + join(items, ",");
  }
  return fen;
}

FixedList<int, 12> path_of(const Move& move) {
  FixedList<int, 12> path;
  path.push_back(square_of_bit(move.from));
  int at = move.from;
  for (int hop = 0; hop + 1 < std::popcount(move.captured); ++hop) {
    at += 2 * kDirections[(move.route >> (2 * hop)) & 3];
    path.push_back(square_of_bit(at));
  }
  path.push_back(square_of_bit(move.to));
  return path;
}

std::string text_of(const Move& move) {
  std::string text;
  for (const int square : path_of(move)) {
    if (!text.empty()) text += move.captured != 0 ? 'x' : '-';
    text += std::to_string(square);
  }
  return text;
}

std::vector<int> matching_moves(const Moves& moves, std::string_view text) {
  const FixedList<int, 12> squares = squares_in(text);
  std::vector<int> found;
  if (squares.size() < 2) return found;
  for (int index = 0; index < moves.size(); ++index) {
    const Move& move = moves[index];
    if (square_of_bit(move.from) != squares[0] ||
        square_of_bit(move.to) != squares[squares.size() - 1]) {
      continue;
    }
    const FixedList<int, 12> path = path_of(move);
    if (!passes_through(path, squares)) continue;
    if (path.size() == squares.size()) return {index};
    const auto same_result = [&](int other) { return moves[other].captured == move.captured; };
    if (std::ranges::none_of(found, same_result)) found.push_back(index);
  }
  return found;
}

std::string diagram_of(const Position& position, int side_below) {
  std::array<std::array<int, 8>, 8> squares{};
  for (int square = 1; square <= 32; ++square) {
    const int shown = side_below == kBlack ? 33 - square : square;
    squares[row_of_square(shown)][column_of_square(shown)] = square;
  }
  const auto piece_on = [&](int square) -> std::string_view {
    const Bitboard target = bit(bit_of_square(square));
    const bool king = (position.kings & target) != 0;
    if ((position.pieces_of(kBlack) & target) != 0) return king ? "[B]" : "(b)";
    if ((position.pieces_of(kWhite) & target) != 0) return king ? "[W]" : "(w)";
    return " . ";
  };
  const std::string border = "  +" + std::string(24, '-') + "+";
  std::string text = fmt::format("{0}{0}\n", border);
  for (const auto& row : squares) {
    std::string pieces;
    std::string numbers;
    for (const int square : row) {
      pieces += square == 0 ? "   " : piece_on(square);
      numbers += square == 0 ? "   " : fmt::format("{:2} ", square);
    }
    text += fmt::format("  |{}|  |{}|\n", pieces, numbers);
  }
  return text + fmt::format("{0}{0}\n   (b) (w) men, [B] [W] kings\n", border);
}

}  // namespace kingmaker::checkers
