#include "records/pdn/prose.hpp"

#include <algorithm>
#include <regex>

#include "io/error.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"

namespace kingmaker {
namespace {

/// "S3" and "N5" are both "a9".
std::string shape_of(std::string word) {
  for (char& c : word) c = is_digit(c) ? '9' : is_letter(c) ? 'a' : c;
  return word;
}

bool has_shape_of_move(const std::string& word, const Board& board) {
  const std::string shape = shape_of(word);
  const auto any_alike = [&](const Board& at) {
    return std::ranges::count(at.move_texts(), shape, shape_of) > 0;
  };
  return any_alike(board) || (board.move_count() == 0 && any_alike(*board.rewound()));
}

std::string without_dates(const std::string& text) {
  static const std::regex date(
      R"(\b(\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{4}|(19|20)\d\d[/-]\d\d(\d\d)?)(?![\d/]))");
  return std::regex_replace(text, date, "date");
}

/// A word without the marks and punctuation after it.
std::string stem_of(std::string_view word) {
  const std::string plain = plainly_typed(word);
  return plain.substr(0, plain.find_last_not_of("!?*,.") + 1);
}

/// "gl:e5" and "g :e5" are more than half of "g7:e5", and "Rd2" is not.
bool is_mistyped_move(std::string_view prose, const Board& board) {
  constexpr size_t kMostBytes = 40;
  if (prose.size() > kMostBytes || std::ranges::none_of(prose, is_digit)) return false;
  const std::string typed = lowercase(stem_of(prose));
  return std::ranges::any_of(board.move_texts(), [&](const std::string& move) {
    return 2 * edit_distance(typed, lowercase(move)) < move.size();
  });
}

}  // namespace

std::string Lookalike::description() const {
  return fmt::format("'{}' looks like {}", excerpt(text),
                     kind == Kind::kMove  ? "a move or a result"
                     : kind == Kind::kTag ? "a tag"
                                          : "a position outside a FEN tag");
}

std::optional<Lookalike> lookalike_in(std::string_view prose) {
  using Kind = Lookalike::Kind;
  // Every repeat is bounded, since std::regex recurses on each.
  static const std::vector<std::pair<Kind, std::regex>> patterns{
      {Kind::kPosition, std::regex(R"((^|\W)([a-z] ?: ?[a-z]{0,2}\d\d?[,:-][\w,:-]{1,80}))")},
      {Kind::kTag, std::regex(R"((^|\W)((fen|result|gametype) ?[:="']))")},
      {Kind::kMove, std::regex(R"((^|\D)([a-h]?\d\d?( ?([^\w ]{1,4}|_|x|to) ?| )[a-h]?\d\d?)(?!\d))"
                               R"(|(^|\W)(([a-h][1-8]){2,12}|(?=\S{0,4}\d)\w\w?[-x]\w\w?|[-x]\d\d?)"
                               R"(|[0-3]\d[0-3]\d,? [0-3]\d[0-3]\d|[a-z]\d [a-z]\d)\b)")}};
  if (is_ascii(prose) && prose.find_first_of("0123456789:=\"'") == std::string::npos)
    return std::nullopt;
  const std::string plain = without_dates(lowercase(plainly_typed(prose)));
  for (const auto& [kind, pattern] : patterns) {
    std::smatch found;
    if (!std::regex_search(plain, found, pattern)) continue;
    const int group = found[2].matched ? 2 : 6;
    const auto at = static_cast<size_t>(found.position(group));
    return Lookalike{kind, found.str(group), plain.find(' ') > at};
  }
  return std::nullopt;
}

std::optional<RecordItem> take_bare_move(std::string_view& words, const Board& board) {
  const std::string_view word = words.substr(0, words.find(' '));
  const std::string stem = stem_of(word);
  if (stem.empty()) return std::nullopt;
  const bool figures = to_integer(stem) && (stem.size() >= 3 || word.size() == words.size());
  if (!figures && board.matching(stem).empty() && !has_shape_of_move(stem, board))
    return std::nullopt;
  std::string mark = plainly_typed(word).substr(stem.size(), 4);
  std::erase_if(mark, [](char c) { return c == ',' || c == '.'; });
  words = trim(words.substr(word.size()));
  return RecordItem{RecordItem::Kind::kMove, stem, mark};
}

std::optional<std::string> check_prose(std::string_view prose, const Board& board) {
  const auto refuse = [](std::string_view text) {
    throw Error("'{}' could be a move or prose: write it as a move, or put it in braces",
                excerpt(text));
  };
  const std::optional<Lookalike> found = lookalike_in(prose);
  if (found && found->kind != Lookalike::Kind::kMove) throw Error("{}", found->description());
  if (found && found->leading)
    throw Error("'{}' is not a move: part its squares with - or x", excerpt(found->text));
  const std::vector<std::string_view> all = words(prose);
  // Prose begins with a word, or with a number that counts something.
  const auto has_figure = [&](size_t at) {
    return std::ranges::any_of(without_dates(plainly_typed(all[at])), is_digit);
  };
  if (!all.empty() && has_figure(0) &&
      (found || (!is_letter(all[0][0]) && (all.size() == 1 || has_figure(1))))) {
    refuse(all[0]);
  }
  if (all.size() <= 2 && is_mistyped_move(prose, board)) refuse(prose);
  for (const std::string_view word : all) {
    if (!board.matching(stem_of(word)).empty()) refuse(word);
  }
  if (!found) return std::nullopt;
  static const std::regex between_squares(R"((to|[^a-h0-9]){1,6})");
  if (!board.matching(std::regex_replace(found->text, between_squares, "-")).empty())
    refuse(found->text);
  return found->description() + ", and is kept as a comment";
}

std::string unwrapped(std::string_view comment, size_t column) {
  constexpr size_t kNarrowestWrap = 60;
  std::string text;
  size_t at = 0;
  for (const std::string_view word : words(comment)) {
    const auto start = static_cast<size_t>(word.data() - comment.data());
    const std::string_view gap = comment.substr(at, start - at);
    const auto breaks = std::max(std::ranges::count(gap, '\n'), std::ranges::count(gap, '\r'));
    const bool meant = breaks > 1 || gap.starts_with("  ") || column + word.size() < kNarrowestWrap;
    if (!text.empty()) text += breaks > 0 && meant ? std::string(breaks, '\n') : " ";
    for (const char c : word) text += c == '}' ? ')' : c;
    column = word.size() +
             (breaks > 0 ? gap.size() - gap.find_last_of("\r\n") - 1 : column + gap.size());
    at = start + word.size();
  }
  return text;
}

}  // namespace kingmaker
