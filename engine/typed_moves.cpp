#include "engine/typed_moves.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"

namespace kingmaker {
namespace {

constexpr std::string_view kSeparators = "-xX:";
constexpr size_t kNone = std::string_view::npos;

/// The words of the list, with "11 - 15" as one.
std::vector<std::string> moves_in(std::string_view text) {
  std::string plain = plainly_typed(text);
  std::ranges::replace_if(
      plain, [](char c) { return c == ',' || c == ';'; }, ' ');
  std::vector<std::string> moves;
  std::string_view number;
  for (std::string_view word : words(plain)) {
    const size_t dot = word.find('.');
    if (dot == 0 || (dot < (moves.size() < 999 ? 4 : 6) && to_integer(word.substr(0, dot)))) {
      number = word;
      word.remove_prefix(std::min(word.find_first_not_of('.', dot), word.size()));
    }
    word = word.substr(0, word.find_last_not_of("!?*.") + 1);
    if (word.empty()) continue;
    const bool goes_on = !moves.empty() && number.empty() &&
                         (moves.back().find_last_of("-x:") == moves.back().size() - 1 ||
                          word.find_first_of("-x:") == 0);
    (goes_on ? moves.back() : moves.emplace_back()) += word;
    number = {};
  }
  if (!number.empty() && number[0] != '.')
    throw Error("no move follows the move number '{}'", excerpt(number));
  return moves;
}

}  // namespace

bool join_leg(std::string& move, std::string_view next, const Board& board) {
  const size_t first = next.find_first_of(kSeparators);
  if (first == kNone || first == 0 || first >= move.size() ||
      !move.ends_with(next.substr(0, first)) ||
      kSeparators.find(move[move.size() - first - 1]) == kNone) {
    return false;
  }
  for (const int alone : board.matching(move)) {
    const auto after = board.clone();
    after->play(alone);
    if (!after->matching(next).empty()) return false;
  }
  move += next.substr(first);
  return true;
}

void play_typed_moves(std::string_view text, Board& board) {
  const std::vector<std::string> moves = moves_in(text);
  for (auto next = moves.begin(); next != moves.end();) {
    std::string move = *next++;
    while (next != moves.end() && join_leg(move, *next, board)) ++next;
    if (board.outcome().finished())
      throw Error("'{}' cannot be played: the game is over", excerpt(move));
    board.play(board.parse_move(move));
  }
}

}  // namespace kingmaker
