#include "records/pdn/spelling.hpp"

#include <algorithm>
#include <array>

#include "io/text.hpp"
#include "io/unicode.hpp"
#include "records/pdn/prose.hpp"

namespace kingmaker {
namespace {

using Kind = Token::Kind;
constexpr size_t kNowhere = std::string_view::npos;

template <class Predicate>
size_t skip(std::string_view text, size_t from, Predicate wanted) {
  while (from < text.size() && wanted(text[from])) ++from;
  return from;
}

bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool is_mark(char c) { return c == '!' || c == '?'; }
bool is_among(char c, std::string_view set) { return set.find(c) != kNowhere; }

bool is_usual_tag(std::string_view name) {
  constexpr std::array kNames{"event", "site",   "date", "round",    "black", "white",
                              "fen",   "result", "game", "gametype", "rules", "setup"};
  return std::ranges::count(kNames, lowercase(name)) > 0;
}

/// The value that follows a plain quote. A quote inside it need not be escaped: only one that "]"
/// follows ends it.
size_t scan_quoted(std::string_view line, size_t at, std::string& value) {
  for (; at < line.size(); ++at) {
    const bool escape =
        line[at] == '\\' && at + 1 < line.size() && (line[at + 1] == '"' || line[at + 1] == '\\');
    // A value that ends in a backslash, as a Windows path may, is not an escaped quote.
    if (escape && !(line[at + 1] == '"' && trim(line.substr(at + 2)) == "]")) {
      value += line[++at];
      continue;
    }
    const size_t close = line[at] == '"' ? skip(line, at + 1, is_blank) : kNowhere;
    if (close < line.size() && line[close] == ']') return close + 1;
    value += line[at];
  }
  return 0;
}

/// A tag that is not spelled as the standard has it. The value keeps its own letters.
size_t scan_loose_tag(std::string_view typed, Token& token) {
  std::vector<size_t> origins;
  const std::string line = plainly_typed(typed, &origins);
  const bool opened = line.starts_with('[');
  const size_t name = skip(line, opened ? 1 : 0, is_blank);
  const size_t name_end = skip(line, name, is_tag_letter);
  size_t first = skip(line, name_end, [](char c) { return is_among(c, " \t:="); });
  if (name == name_end || first == line.size()) return 0;
  const std::string key = line.substr(name, name_end - name);
  const bool quoted = is_among(line[first], "\"'");
  const size_t close = line.find(']', first);
  const bool titled = line[name] >= 'A' && line[name] <= 'Z' && first > name_end;
  if (opened ? !quoted && !titled && !is_usual_tag(key)
             : !quoted || !is_usual_tag(key) || (close == kNowhere && lowercase(key) != "fen")) {
    return 0;
  }
  if (opened && close == kNowhere) {
    if (!quoted && !is_usual_tag(key)) return 0;
    token = {Kind::kFault, fmt::format("the tag {} is not closed on its line", excerpt(key))};
    return typed.size();
  }
  size_t last = std::min(close, line.size());
  while (last > first && is_blank(line[last - 1])) --last;
  first += quoted ? 1 : 0;
  if (last > first && (line[last - 1] == '"' || (quoted && line[last - 1] == '\''))) --last;
  if (last == first && !quoted) return 0;
  token = {Kind::kTag, key,
           std::string(typed.substr(origins[first], origins[last] - origins[first]))};
  token.doubtful = !quoted;
  return origins[close == kNowhere ? line.size() : close + 1];
}

/// "1/2-1/2" and its kin, with or without spaces.
size_t draw_length(std::string_view text) {
  const auto half_at = [&](size_t at) {
    const std::string_view half = text.substr(at, 3);
    return (half == "1/2" || half == "0.5" || half == "0,5") &&
           skip(text, at + 3, is_digit) == at + 3;
  };
  if (!half_at(0)) return 0;
  const size_t dash = skip(text, 3, is_blank);
  if (dash < text.size() && is_among(text[dash], "-:")) {
    if (const size_t second = skip(text, dash + 1, is_blank); half_at(second)) return second + 3;
  }
  return text[1] == '/' && word_length(text) == 3 ? 3 : 0;
}

/// Reads what begins with a digit: a move number, a move, a result, or prose such as a date.
size_t scan_numeric(std::string_view text, Token& token) {
  if (const size_t length = draw_length(text)) {
    token = {Kind::kResult, "1/2-1/2"};
    return length;
  }
  size_t end = skip(text, 0, is_digit);
  const std::string_view word = text.substr(0, word_length(text));
  if (const size_t dot = skip(text, end, is_blank); text.substr(dot).starts_with('.')) {
    const size_t month_end = skip(text, dot + 1, is_digit);
    const bool date = month_end > dot + 1 && text.substr(month_end).starts_with('.') &&
                      skip(text, month_end + 1, is_digit) == month_end + 5;
    if (end < 4 && !date) {
      const size_t dots_end = skip(text, dot, [](char c) { return c == '.'; });
      token = {Kind::kMoveNumber, std::string(text.substr(0, dots_end))};
      return dots_end;
    }
  }
  token = {Kind::kWord, std::string(text.substr(0, end))};
  bool all_squares = end <= 2;
  while (true) {
    const size_t gap = skip(text, end, is_blank);
    if (gap == text.size() || !is_among(text[gap], "-xX:")) break;
    const size_t square = skip(text, gap + 1, is_space);
    const size_t square_end = skip(text, square, is_digit);
    if (square == square_end) break;
    token.kind = Kind::kMove;
    token.text += text[gap] == 'x' || text[gap] == 'X' ? 'x' : '-';
    token.text += text.substr(square, square_end - square);
    all_squares = all_squares && square_end - square <= 2;
    end = square_end;
  }
  if (token.kind != Kind::kMove || !all_squares) {
    // A move that is cut off or mistyped must not pass for prose.
    const bool botched = all_squares && word.find_first_of("-x") <= 2;
    token = {botched ? Kind::kMove : Kind::kWord, std::string(word)};
    return word.size();
  }
  if (const auto result =
          token.text[0] <= '2' && token.text[1] == '-' ? parse_result(token.text) : std::nullopt) {
    token = {Kind::kResult, *result};
    return end;
  }
  const size_t marks_end = skip(text, end, [](char c) { return is_mark(c) || c == '*'; });
  token.value = text.substr(end, marks_end - end);
  return marks_end;
}

/// "c3-d4", "C3 x E5" or "d1-e10", in lower case and without spaces.
size_t scan_lettered(std::string_view text, Token& token) {
  const auto square_end = [&](size_t at) {
    const size_t end = at < text.size() && is_letter(text[at]) ? skip(text, at + 1, is_digit) : at;
    return end == at + 2 || end == at + 3 ? end : kNowhere;
  };
  size_t end = square_end(0);
  if (end == kNowhere) return 0;
  std::string move(text.substr(0, end));
  const size_t first_square = move.size();
  for (size_t gap = skip(text, end, is_blank); gap < text.size() && is_among(text[gap], "-xX:");
       gap = skip(text, end, is_blank)) {
    const size_t square = skip(text, gap + 1, is_blank);
    if (square_end(square) == kNowhere) break;
    end = square_end(square);
    move.append(1, text[gap]).append(text.substr(square, end - square));
  }
  if (move.size() == first_square) return 0;
  const size_t marks_end = skip(text, end, [](char c) { return is_mark(c) || c == '*'; });
  token = {Kind::kMove, lowercase(move), std::string(text.substr(end, marks_end - end))};
  return marks_end;
}

}  // namespace

size_t word_length(std::string_view text) {
  return skip(text, 1, [](char c) { return !is_space(c) && !is_among(c, "{}()[;"); });
}

std::string without_controls(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](char c) { return static_cast<unsigned char>(c) < ' ' && c != '\t'; }, ' ');
  return plain;
}

size_t scan_tag(std::string_view line, Token& token) {
  const size_t name = skip(line, 1, is_blank);
  const size_t name_end = skip(line, name, is_tag_letter);
  const size_t quote = skip(line, name_end, is_blank);
  if (line.starts_with('[') && name < name_end && line.substr(quote).starts_with('"')) {
    std::string value;
    const size_t length = scan_quoted(line, quote + 1, value);
    // A value whose closing quote is missing must not take in the tag after it. An escaped quote
    // opens no such tag.
    const size_t close = value.find(']');
    const bool overran = close != kNowhere && trim(value.substr(close + 1)).starts_with('[') &&
                         value.find('"') > close && std::ranges::count(value, '"') == 1 &&
                         line.substr(0, length).find("\\\"") == kNowhere;
    if (length > 0 && !overran) {
      token = {Kind::kTag, std::string(line.substr(name, name_end - name)), std::move(value)};
      return length;
    }
  }
  return scan_loose_tag(line, token);
}

size_t scan_notation(std::string_view text, Token& token) {
  const auto take = [&](Kind kind, size_t end) {
    token = {kind, std::string(text.substr(0, end))};
    return end;
  };
  const char first = text[0];
  if (is_digit(first)) return scan_numeric(text, token);
  if (const size_t length = scan_lettered(text, token)) return length;
  if (first == '(') {
    const size_t close = skip(text, 1, is_mark);
    if (close == 1 || !text.substr(close).starts_with(')')) return take(Kind::kOpen, 1);
    token = {Kind::kMark, std::string(text.substr(1, close - 1))};
    return close + 1;
  }
  if (first == ')') return take(Kind::kClose, 1);
  if (first == '*' && word_length(text) == 1) return take(Kind::kResult, 1);
  if (first == '.') return take(Kind::kMoveNumber, skip(text, 0, [](char c) { return c == '.'; }));
  if (first == ',') return take(Kind::kMoveNumber, 1);
  if (is_mark(first)) return take(Kind::kMark, skip(text, 0, is_mark));
  if (first == '$' && skip(text, 1, is_digit) > 1)
    return take(Kind::kGlyph, skip(text, 1, is_digit));
  if (first == '}') {
    token = {Kind::kFault, "a '}' closes no comment; comments cannot be nested"};
    return 1;
  }
  return take(Kind::kWord, word_length(text));
}

size_t scan_semicolon(std::string_view line, Token& token) {
  const std::string plain = plainly_typed(line.substr(1));
  bool prose = false;
  for (std::string_view rest = trim(plain); !rest.empty() && !prose; rest = trim(rest)) {
    Token next{Kind::kComment};
    const size_t length = rest[0] == ';'   ? 1
                          : rest[0] == '{' ? std::min(rest.find('}'), rest.size() - 1) + 1
                                           : scan_notation(rest, next);
    // A word with a figure in it, such as 1115 or S3, is for the Replayer to judge.
    prose = (next.kind == Kind::kWord && std::ranges::none_of(next.text, is_digit)) ||
            next.kind == Kind::kFault;
    rest.remove_prefix(length);
  }
  if (!prose) {
    token = {Kind::kMoveNumber, ";"};
    return 1;
  }
  token = {Kind::kComment, std::string(line.substr(1))};
  const std::optional<Lookalike> found = lookalike_in(trim(plain));
  token.doubtful = found.has_value();
  const bool list = plain.find(';') != kNowhere && (found || is_digit(trim(plain)[0]));
  if (list || (found && found->leading)) {
    token = {Kind::kFault, fmt::format("'{}' could be moves or a comment: leave out the semicolon, "
                                       "or put the comment in braces",
                                       excerpt(line))};
  }
  return line.size();
}

}  // namespace kingmaker
