#include "engine/games/draughts/notation.hpp"

#include <algorithm>
#include <functional>

#include "engine/games/draughts/moves.hpp"
#include "engine/games/draughts/notation.hpp"
#include "io/text.hpp"

namespace kingmaker::draughts {
namespace {

/// Finds the ways in which a move can be made, which are several only where kings fly.
class PathFinder {
 public:
  using Visit = std::function<bool(const Stops&)>;

  PathFinder(const Variant& variant, const Position& position, const Move& move)
      : variant_(&variant),
        move_(move),
        far_row_(variant.board->far_row(position.mover)),
        empty_(variant.board->all & ~(position.occupied() ^ bit(move.from))),
        king_((position.kings & bit(move.from)) != 0) {}

  /// Stops at the first path that `visit` accepts. Nearer landing squares come first.
  bool any(const Visit& visit) const {
    Stops path;
    path.push_back(move_.from);
    if (variant_->kings_fly && move_.captured != 0)
      return go_on(path, move_.captured, king_, visit);
    for (int hop = 0; hop + 1 < std::popcount(move_.captured); ++hop)
      path.push_back(path[hop] + 2 * variant_->board->steps[(move_.route >> (2 * hop)) & 3]);
    path.push_back(move_.to);
    return visit(path);
  }

 private:
  bool go_on(const Stops& path, Bitboard left, bool king, const Visit& visit) const {
    const int at = path[path.size() - 1];
    if (left == 0) return at == move_.to && visit(path);
    for (const int step : variant_->board->steps) {
      Bitboard victim = stepped(bit(at), step);
      while (king && (victim & empty_) != 0) victim = stepped(victim, step);
      Bitboard landing = stepped(victim & left, step) & empty_;
      for (; landing != 0; landing = king ? stepped(landing, step) & empty_ : 0) {
        Stops longer = path;
        longer.push_back(std::countr_zero(landing));
        const bool crowned = king || (variant_->crowns_in_passing && (landing & far_row_) != 0);
        if (go_on(longer, left ^ victim, crowned, visit)) return true;
      }
    }
    return false;
  }

  const Variant* variant_;
  Move move_;
  Bitboard far_row_;
  Bitboard empty_;
  bool king_;
};

/// Russian texts are often typed with the Cyrillic letters that look like a, c, e and x.
std::string in_latin_letters(std::string text) {
  if (is_ascii(text)) return text;
  for (const auto& [cyrillic, latin] :
       {std::pair{"\u0430", "a"}, {"\u0441", "c"}, {"\u0435", "e"}, {"\u0445", "x"}}) {
    for (size_t at = 0; (at = text.find(cyrillic, at)) != std::string::npos;)
      text.replace(at, 2, latin);
  }
  return text;
}

bool parts_squares(char c) { return c == '-' || c == 'x' || c == ':' || is_space(c); }

/// The squares in a move's text; empty if it holds anything else.
Stops squares_in(const Variant& variant, const std::string& text) {
  Stops squares;
  for (size_t at = 0; at < text.size();) {
    if (parts_squares(text[at])) {
      ++at;
      continue;
    }
    const size_t digits =
        std::find_if_not(text.begin() + at, text.end(), is_digit) - text.begin() - at;
    // Without separators each square has two digits, as in 0811.
    const size_t length = digits == 1 ? 1 : 2;
    std::optional<int> square;
    if (digits == 0) square = lettered_square(variant, text[at], text[at + 1]);
    if (digits > 0 && digits % length == 0)
      square = numbered_square(variant, to_integer(text.substr(at, length)).value_or(0));
    at += length;
    if (!square || squares.size() > variant.board->men_a_side()) return {};
    // Where two legs of a jump meet, their square is written twice.
    if (squares.size() < 2 || squares[squares.size() - 1] != *square) squares.push_back(*square);
  }
  return squares;
}

bool passes_through(const Stops& path, const Stops& squares) {
  int found = 1;
  for (int step = 1; step + 1 < path.size() && found + 1 < squares.size(); ++step) {
    if (path[step] == squares[found]) ++found;
  }
  return found + 1 == squares.size();
}

/// "cd4" or "c:e5".
std::vector<int> matching_by_file(const Variant& variant, std::span<const Move> moves,
                                  std::string text) {
  std::erase_if(text, parts_squares);
  std::vector<int> found;
  for (int index = 0; variant.lettered && text.size() == 3 && index < std::ssize(moves); ++index) {
    if (name_of(variant, moves[index].from)[0] + name_of(variant, moves[index].to) == text)
      found.push_back(index);
  }
  return found;
}

std::vector<std::string> names_of(const Variant& variant, const Stops& path) {
  std::vector<std::string> names;
  for (const int at : path) names.push_back(name_of(variant, at));
  return names;
}

bool shares_its_ends(const Variant& variant, const Position& position, const Move& move) {
  Moves moves;
  generate(variant, position, moves);
  return std::ranges::count_if(moves, [&](const Move& other) {
           return other.from == move.from && other.to == move.to;
         }) > 1;
}

}  // namespace

Stops stops_of(const Variant& variant, const Position& position, const Move& move) {
  Stops first;
  PathFinder(variant, position, move).any([&](const Stops& path) {
    first = path;
    return true;
  });
  return first;
}

std::vector<std::string> route_of(const Variant& variant, const Position& position,
                                  const Move& move) {
  return names_of(variant, stops_of(variant, position, move));
}

std::vector<std::vector<std::string>> routes_of(const Variant& variant, const Position& position,
                                                const Move& move) {
  constexpr size_t kMostRoutes = 1000;
  std::vector<std::vector<std::string>> routes;
  PathFinder(variant, position, move).any([&](const Stops& path) {
    routes.push_back(names_of(variant, path));
    return routes.size() == kMostRoutes;
  });
  return routes;
}

std::string text_of(const Variant& variant, const Position& position, const Move& move) {
  const char sign = move.captured != 0 ? variant.capture_sign : '-';
  if (std::popcount(move.captured) > 1 &&
      (variant.spells_paths || shares_its_ends(variant, position, move)))
    return join(route_of(variant, position, move), {&sign, 1});
  return name_of(variant, move.from) + sign + name_of(variant, move.to);
}

std::vector<int> matching_moves(const Variant& variant, const Position& position,
                                std::span<const Move> moves, std::string_view text) {
  const std::string plain = lowercase(in_latin_letters(std::string(text)));
  const Stops squares = squares_in(variant, plain);
  if (squares.size() < 2) return matching_by_file(variant, moves, plain);
  std::vector<int> found;
  for (int index = 0; index < std::ssize(moves); ++index) {
    const Move& move = moves[index];
    if (move.from != squares[0] || move.to != squares[squares.size() - 1] ||
        !PathFinder(variant, position, move).any([&](const Stops& path) {
          return passes_through(path, squares);
        }))
      continue;
    if (std::max(std::popcount(move.captured), 1) + 1 == squares.size()) return {index};
    const auto same_result = [&](int other) { return moves[other].captured == move.captured; };
    if (std::ranges::none_of(found, same_result)) found.push_back(index);
  }
  return found;
}

}  // namespace kingmaker::draughts
