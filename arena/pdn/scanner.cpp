#include "arena/pdn/scanner.hpp"

#include <algorithm>
#include <array>

#include "arena/pdn/record.hpp"
#include "engine/error.hpp"
#include "engine/text.hpp"

namespace kingmaker {
namespace {

using Kind = Token::Kind;
constexpr size_t kNone = std::string_view::npos;

template <class Predicate>
size_t skip(std::string_view text, size_t from, Predicate wanted) {
  while (from < text.size() && wanted(text[from])) ++from;
  return from;
}

bool is_blank(char c) { return c == ' ' || c == '\t'; }

size_t word_length(std::string_view text) {
  return skip(text, 1,
              [](char c) { return !is_space(c) && std::string_view("{}()[;").find(c) == kNone; });
}

/// Reads `[Name "value"]` and returns its length, or 0 if `line` does not begin with one. A quote
/// inside the value need not be escaped: only one that "]" follows ends it.
size_t scan_tag(std::string_view line, Token& token) {
  const size_t name = skip(line, 1, is_blank);
  const size_t name_end =
      skip(line, name, [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-'; });
  size_t at = skip(line, name_end, is_blank);
  if (!line.starts_with('[') || name == name_end || !line.substr(at).starts_with('"')) return 0;
  std::string value;
  for (++at; at < line.size(); ++at) {
    const bool escape =
        line[at] == '\\' && at + 1 < line.size() && (line[at + 1] == '"' || line[at + 1] == '\\');
    // A value that ends in a backslash, as a Windows path may, is not an escaped quote.
    if (escape && !(line[at + 1] == '"' && trim(line.substr(at + 2)) == "]")) {
      value += line[++at];
      continue;
    }
    const size_t close = line[at] == '"' ? skip(line, at + 1, is_blank) : kNone;
    if (close < line.size() && line[close] == ']') {
      token.kind = Kind::kTag;
      token.text = line.substr(name, name_end - name);
      token.value = std::move(value);
      return close + 1;
    }
    value += line[at];
  }
  token.kind = Kind::kFault;
  token.text = fmt::format("the tag {} is not closed on its line",
                           excerpt(line.substr(name, name_end - name)));
  return line.size();
}

/// The length of what parts two squares at the start of `text`, typeset forms included.
size_t separator_length(std::string_view text) {
  if (text.empty()) return 0;
  if (text[0] == '-' || text[0] == 'x' || text[0] == 'X' || text[0] == ':') return 1;
  for (const std::string_view typeset : {"–", "—", "−", "‑", "×"}) {
    if (text.starts_with(typeset)) return typeset.size();
  }
  return 0;
}

/// Reads what begins with a digit: a move number, a move, a result, or prose such as a date.
size_t scan_numeric(std::string_view text, Token& token) {
  size_t end = skip(text, 0, is_digit);
  const std::string_view word = text.substr(0, word_length(text));
  if (word.starts_with("1/2") || word.starts_with("0.5")) {
    if (const auto result = parse_result(word)) {
      token = {Kind::kResult, *result};
      return word.size();
    }
  }
  if (const size_t dot = skip(text, end, is_blank); text.substr(dot).starts_with('.')) {
    const size_t dots_end = skip(text, dot, [](char c) { return c == '.'; });
    token = {Kind::kMoveNumber, std::string(text.substr(0, dots_end))};
    return dots_end;
  }
  token = {Kind::kWord, std::string(text.substr(0, end))};
  bool all_squares = end <= 2;
  while (true) {
    const size_t gap = skip(text, end, is_blank);
    const size_t separator = separator_length(text.substr(gap));
    if (separator == 0) break;
    const size_t square = skip(text, gap + separator, is_space);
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
  const size_t marks_end = skip(text, end, [](char c) { return c == '!' || c == '?' || c == '*'; });
  token.value = text.substr(end, marks_end - end);
  return marks_end;
}

}  // namespace

std::string_view Scanner::ahead() {
  while (text_.size() - at_ < kLookahead && !drained_) {
    text_.erase(0, std::exchange(at_, 0));
    std::array<char, 1 << 16> block;
    input_->read(block.data(), block.size());
    if (input_->bad()) throw Error("reading failed at line {}", line_);
    drained_ = input_->eof() || input_->fail();
    decoder_.decode({block.data(), static_cast<size_t>(input_->gcount())}, drained_, text_);
  }
  return std::string_view(text_).substr(at_, kLookahead);
}

std::string_view Scanner::rest_of_line() {
  const std::string_view text = ahead();
  return text.substr(0, text.find('\n'));
}

Token Scanner::next() {
  int line_breaks = line_ == 1 && at_ == 0 ? 1 : 0;
  for (std::string_view text = ahead(); !text.empty() && is_space(text[0]); text = ahead()) {
    if (text[0] == '\n') {
      ++line_;
      line_breaks = std::min(line_breaks + 1, 2);
    }
    ++at_;
  }
  const int64_t line = line_;
  Token token{.line_breaks = line_breaks};
  if (ahead().starts_with('{')) {
    scan_comment(token);
  } else if (!ahead().empty()) {
    const std::string_view taken = ahead().substr(0, scan(token));
    line_ += std::ranges::count(taken, '\n');
    at_ += taken.size();
  }
  token.line = line;
  token.line_breaks = line_breaks;
  return token;
}

size_t Scanner::scan(Token& token) {
  const std::string_view text = ahead();
  const auto take = [&](Kind kind, size_t from, size_t end) {
    token = {kind, std::string(text.substr(from, end - from))};
    return end;
  };
  const char first = text[0];
  if (is_digit(first)) return scan_numeric(text, token);
  if (first == '[') {
    if (const size_t length = scan_tag(rest_of_line(), token)) return length;
  }
  if (first == '%' && token.line_breaks > 0) return take(Kind::kEscape, 1, rest_of_line().size());
  if (first == ';') return take(Kind::kComment, 1, rest_of_line().size());
  if (first == '(') return take(Kind::kOpen, 0, 1);
  if (first == ')') return take(Kind::kClose, 0, 1);
  if (first == '*' && word_length(text) == 1) return take(Kind::kResult, 0, 1);
  if (first == '.' || first == ',') return take(Kind::kMoveNumber, 0, 1);
  if (first == '!' || first == '?') {
    return take(Kind::kMark, 0, skip(text, 0, [](char c) { return c == '!' || c == '?'; }));
  }
  if (first == '$' && skip(text, 1, is_digit) > 1)
    return take(Kind::kGlyph, 0, skip(text, 1, is_digit));
  if (first == '}') {
    token = {Kind::kFault, "a '}' closes no comment; comments cannot be nested"};
    return 1;
  }
  if (const size_t close = text.starts_with("/FEN \"") ? rest_of_line().find("\"/") : kNone;
      close != kNone && close >= 6) {
    return take(Kind::kSetUp, 6, close) + 2;
  }
  const size_t length = take(Kind::kWord, 0, word_length(text));
  if (const auto result = parse_result(token.text)) token = {Kind::kResult, *result};
  return length;
}

/// A comment that is never closed would swallow every later game, so a line that begins with a tag
/// ends it as a fault.
void Scanner::scan_comment(Token& token) {
  token.kind = Kind::kComment;
  bool too_long = false;
  for (++at_; !ahead().empty();) {
    const std::string_view text = ahead();
    const size_t stop = std::min(text.find_first_of("}\n"), text.size() - 1);
    too_long = too_long || token.text.size() > kMaxCommentBytes;
    if (!too_long) token.text += text.substr(0, text[stop] == '}' ? stop : stop + 1);
    at_ += stop + 1;
    if (text[stop] == '}') {
      if (too_long)
        token = {Kind::kFault,
                 fmt::format("a comment is over the limit of {} bytes", kMaxCommentBytes)};
      return;
    }
    if (text[stop] != '\n') continue;
    ++line_;
    const std::string_view line = rest_of_line();
    if (Token tag; line.find('}') == kNone && scan_tag(line, tag) > 0) break;
  }
  token = {Kind::kFault, "a comment is never closed"};
}

}  // namespace kingmaker
