#include "engine/games/draughts/notation.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/games/draughts/notation.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"

namespace kingmaker::draughts {
namespace {

class FenReader {
 public:
  explicit FenReader(const Variant& variant) : variant_(&variant) {}

  Position read(std::string_view text) {
    while (text.ends_with('.')) text.remove_suffix(1);
    const std::vector<std::string_view> fields = split(text, ':');
    if (fields[0].size() > 1) {
      throw Error("'{}' is not the side to move, which comes before a colon, as in {}",
                  excerpt(fields[0]), example());
    }
    if (fields.size() == 2 && !variant_->lettered) {
      for (const std::string_view item : split(fields[1], ',')) {
        const size_t after_own_letter = item.data() == fields[1].data() ? 1 : 0;
        if (item.find_first_of("wb", after_own_letter) != std::string::npos)
          throw Error("'{}' needs a colon before the second side's letter", excerpt(item));
      }
    }
    if (fields.size() < 3 || fields[0].empty())
      throw Error("expected the side to move and two lists of squares, as in {}", example());
    position_.mover = seat_of(fields[0][0]);
    std::array<bool, 2> listed{};
    for (size_t index = 1; index < fields.size(); ++index) {
      const std::string_view field = fields[index];
      if (field.empty() || (index >= 3 && read_counts(field))) continue;
      const int seat = seat_of(field[0]);
      if (std::exchange(listed[seat], true))
        throw Error("{} is listed twice", colour_of(*variant_, seat));
      for (const std::string_view item : split(field.substr(1), ',')) {
        if (!item.empty()) place(item, seat == position_.mover ? position_.own : position_.enemy);
      }
    }
    require_possible();
    if (!listed[0] || !listed[1]) throw Error("it lists the squares of only one side");
    return position_;
  }

 private:
  std::string example() const {
    if (variant_->lettered) return "W:Wa1,Kc3:Bh8";
    const int men = variant_->board->men_a_side();
    const int last = variant_->board->squares;
    return fmt::format("{}:W{}-{}:B1-{}", colour_of(*variant_, 0)[0], last - men + 1, last, men);
  }

  uint8_t seat_of(char letter) const {
    if (letter != 'w' && letter != 'b' && letter != 'r')
      throw Error("expected the side B or W, not '{}'", excerpt({&letter, 1}));
    return (letter == 'w') == variant_->white_starts ? 0 : 1;
  }

  int number_in(std::string_view text) const {
    const std::optional<int> at = variant_->lettered && text.size() == 2 && is_letter(text[0])
                                      ? lettered_square(*variant_, text[0], text[1])
                                      : numbered_square(*variant_, to_integer(text).value_or(0));
    if (at) return number_of(*variant_, *at);
    if (variant_->lettered) throw Error("'{}' is not a dark square from a1 to h8", excerpt(text));
    throw Error("'{}' is not a square from 1 to {}", excerpt(text), variant_->board->squares);
  }

  /// Places one item of a side's list: "12", "k30", "c3" or "1-12".
  void place(std::string_view item, Bitboard& side) {
    const bool king = item.front() == 'k';
    if (king) item.remove_prefix(1);
    const size_t dash = item.find('-');
    const int first = number_in(item.substr(0, dash));
    const int last = dash == std::string_view::npos ? first : number_in(item.substr(dash + 1));
    if (dash != std::string_view::npos && std::ranges::any_of(item, is_letter))
      throw Error("the range {} needs numbered squares", item);
    if (last < first) throw Error("the range {} runs backwards", item);
    for (int number = first; number <= last; ++number) {
      const int at = numbered_square(*variant_, number).value_or(0);
      if ((position_.occupied() & bit(at)) != 0)
        throw Error("square {} is given twice", name_of(*variant_, at));
      side |= bit(at);
      if (king) position_.kings |= bit(at);
    }
  }

  /// Some programs add the count of quiet plies (H) and the move number (F). The plies of the
  /// countdowns (C) are our own addition.
  bool read_counts(std::string_view field) {
    std::vector<int64_t> counts;
    for (const std::string_view item : split(field.substr(1), ','))
      counts.push_back(to_integer(item).value_or(-1));
    if (std::ranges::min(counts) < 0 || counts.size() != (field[0] == 'c' ? kMostCountdowns : 1))
      return false;
    if (field[0] == 'h')
      position_.quiet_plies = std::min<int64_t>(counts[0], variant_->quiet_limit);
    for (int rule = 0; field[0] == 'c' && rule < kMostCountdowns; ++rule) {
      position_.counted[rule] =
          std::min(counts[rule], int64_t{2} * variant_->countdowns[rule].moves);
    }
    return field[0] == 'h' || field[0] == 'f' || field[0] == 'c';
  }

  void require_possible() const {
    if (position_.occupied() == 0) throw Error("the board is empty");
    const Geometry& board = *variant_->board;
    for (const int seat : {0, 1}) {
      const Bitboard pieces = position_.pieces_of(seat);
      if (std::popcount(pieces) > board.men_a_side())
        throw Error("{} has more than {} pieces", colour_of(*variant_, seat), board.men_a_side());
      if (const Bitboard uncrowned = pieces & ~position_.kings & board.far_row(seat)) {
        throw Error("{} has an uncrowned man on {}, in its crowning row",
                    colour_of(*variant_, seat), name_of(*variant_, std::countr_zero(uncrowned)));
      }
    }
  }

  const Variant* variant_;
  Position position_;
};

bool has_lettered_square(std::string_view fen) {
  for (size_t at = 2; at + 1 < fen.size(); ++at) {
    if (fen[at] >= 'a' && fen[at] <= 'h' && is_digit(fen[at + 1]) &&
        std::string_view(",kwb").find(fen[at - 1]) != std::string_view::npos)
      return true;
  }
  return false;
}

}  // namespace

Position parse_fen(const Variant& variant, std::string_view text) {
  try {
    const std::string plain = lowercase(trim(plainly_typed(text)));
    const bool unified = variant.name == kPool.name && has_lettered_square(plain);
    return FenReader(unified ? kUnifiedPool : variant).read(plain);
  } catch (const Error& error) {
    throw Error("bad FEN '{}': {}", excerpt(text), error.what());
  }
}

std::string fen_of(const Variant& variant, const Position& position) {
  std::string fen(1, colour_of(variant, position.mover)[0]);
  for (const int seat : {white_seat(variant), 1 - white_seat(variant)}) {
    fen += fmt::format(":{}", colour_of(variant, seat)[0]);
    for (int number = 1, listed = 0; number <= variant.board->squares; ++number) {
      const int at = numbered_square(variant, number).value_or(0);
      if ((position.pieces_of(seat) & bit(at)) == 0) continue;
      if (listed++ > 0) fen += ',';
      if ((position.kings & bit(at)) != 0) fen += 'K';
      fen += name_of(variant, at);
    }
  }
  return fen;
}

std::string saved_fen_of(const Variant& variant, const Position& position) {
  std::string fen = fen_of(variant, position);
  if (position.quiet_plies > 0) fen += fmt::format(":H{}", position.quiet_plies);
  if (position.counted == Position().counted) return fen;
  std::vector<std::string> counts;
  for (const int plies : position.counted) counts.push_back(std::to_string(plies));
  return fen + ":C" + join(counts, ",");
}

}  // namespace kingmaker::draughts
