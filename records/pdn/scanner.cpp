#include "records/pdn/scanner.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "io/error.hpp"
#include "io/text.hpp"
#include "records/pdn/spelling.hpp"

namespace kingmaker {
namespace {

using Kind = Token::Kind;
constexpr size_t kNone = std::string_view::npos;
constexpr size_t kLongestMove = 128;

}  // namespace

std::string_view Scanner::ahead() {
  while (text_.size() - at_ <= kLookahead && !drained_) {
    dropped_ += at_;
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
  const std::string_view line = text.substr(0, text.find('\n'));
  return line.substr(0, line.find('\r'));
}

int Scanner::pass(size_t bytes) {
  int ends = 0;
  for (const size_t end = at_ + bytes; at_ < end; ++at_) {
    if (text_[at_] != '\n' && (text_[at_] != '\r' || text_[at_ + 1] == '\n')) continue;
    ++ends;
    line_start_ = dropped_ + at_ + 1;
  }
  line_ += ends;
  return ends;
}

size_t Scanner::space_length() {
  constexpr char kEndOfFileMark = '\x1a';
  const std::string_view text = ahead();
  if (text.empty()) return 0;
  const size_t length = std::countl_one(static_cast<uint8_t>(text[0]));
  if (length == 0) return is_space(text[0]) || text[0] == kEndOfFileMark ? 1 : 0;
  return trim(plainly_typed(text.substr(0, length))).empty() ? length : 0;
}

Token Scanner::next() {
  int line_breaks = dropped_ + at_ == 0 ? 1 : 0;
  while (const size_t length = space_length())
    line_breaks = std::min(line_breaks + pass(length), 2);
  const int64_t line = line_;
  const size_t begin = dropped_ + at_;
  const size_t column = begin - line_start_;
  Token token;
  if (ahead().starts_with('{')) {
    scan_comment(token);
  } else if (!ahead().empty()) {
    pass(scan(token, line_breaks > 0));
  }
  note(token);
  token.line = line;
  token.column = column;
  token.line_breaks = line_breaks;
  token.span = {begin, dropped_ + at_};
  return token;
}

size_t Scanner::scan(Token& token, bool starts_line) {
  const std::string_view text = ahead();
  const char first = text[0];
  if (first == '[' || (starts_line && is_letter(first))) {
    if (const size_t length = scan_tag(rest_of_line(), token)) return length;
  }
  if (const size_t length = scan_by_context(token)) return length;
  if (first == '%' && starts_line) {
    token = {Kind::kEscape, std::string(rest_of_line().substr(1))};
    return 1 + token.text.size();
  }
  if (first == ';') return scan_semicolon(rest_of_line(), token);
  if (const size_t close = text.starts_with("/FEN \"") ? rest_of_line().find("\"/") : kNone;
      close != kNone && close >= 6) {
    token = {Kind::kSetUp, std::string(text.substr(6, close - 6))};
    return close + 2;
  }
  if (const size_t close = text.starts_with("/MOVE \"") ? rest_of_line().find("\"/", 8) : kNone;
      close != kNone) {
    token = {Kind::kMove, std::string(text.substr(7, close - 7))};
    return close + 2;
  }
  const bool plain = decoder_.encoding().empty() || is_ascii(text.substr(0, kLongestMove));
  return plain ? scan_notation(text, token) : scan_typeset(token);
}

void Scanner::note(const Token& token) {
  if (token.kind == Kind::kTag && lowercase(token.text) == "result") {
    score_ = is_score(token.value) ? trim(token.value) : "";
  } else if (token.kind == Kind::kResult) {
    score_.clear();
  }
  if (token.kind == Kind::kTag) long_game_ = false;
  if (token.kind == Kind::kMoveNumber && token.text.starts_with("999.")) long_game_ = true;
}

/// By itself "2-8" is a move, and "1000." is a year at the end of a sentence.
size_t Scanner::scan_by_context(Token& token) {
  const std::string_view text = ahead();
  if (!score_.empty() && text.starts_with(score_)) {
    const std::string_view rest = text.substr(score_.size());
    const size_t next = rest.find_first_not_of(" \t\r\n\x1a");
    if (next == kNone || rest[next] == '[' || rest[next] == '%' ||
        std::ranges::count(rest.substr(0, next), '\n') > 1) {
      token = {Kind::kResult, "*"};
      return score_.size();
    }
  }
  const size_t figures = long_game_ ? text.find_first_not_of("0123456789") : 0;
  if (figures < 4 || figures > 5 || text[figures] != '.') return 0;
  token = {Kind::kMoveNumber, std::string(text.substr(0, text.find_first_not_of('.', figures)))};
  return token.text.size();
}

/// Notation is read from a plain copy, and prose keeps its own letters.
size_t Scanner::scan_typeset(Token& token) {
  const std::string_view text = ahead();
  std::vector<size_t> origins;
  const std::string plain = plainly_typed(text.substr(0, kLongestMove), &origins);
  size_t length = origins[scan_notation(plain, token)];
  // A token may end inside a character that stands for several, or go on past the copy.
  if (length == 0 || length == kLongestMove) {
    token.kind = Kind::kWord;
    length = word_length(text);
  }
  if (token.kind == Kind::kWord) token.text = text.substr(0, length);
  return length;
}

/// A comment that is never closed would swallow every later game, so a line that begins with a tag
/// ends it as a fault.
void Scanner::scan_comment(Token& token) {
  token.kind = Kind::kComment;
  bool too_long = false;
  for (++at_; !ahead().empty();) {
    const std::string_view text = ahead();
    const size_t stop = std::min(text.find_first_of("}\r\n"), text.size() - 1);
    const bool closed = text[stop] == '}';
    too_long = too_long || token.text.size() > kMaxCommentBytes;
    if (!too_long) token.text += text.substr(0, closed ? stop : stop + 1);
    const bool line_ended = pass(stop + 1) > 0;
    if (closed && too_long) {
      token = {Kind::kFault,
               fmt::format("a comment is over the limit of {} bytes", kMaxCommentBytes)};
    }
    if (closed) return;
    if (!line_ended) continue;
    const std::string_view line = rest_of_line();
    Token tag;
    if (line.starts_with('[') && line.find('}') == kNone && scan_tag(line, tag) > 0 &&
        !tag.doubtful) {
      break;
    }
  }
  token = {Kind::kFault, "a comment is never closed"};
}

}  // namespace kingmaker
