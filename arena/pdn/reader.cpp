#include "arena/pdn/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/text.hpp"

namespace kingmaker {
namespace {

using Kind = Token::Kind;
using ItemKind = RecordItem::Kind;

/// Whether a word is shaped like "c3-d4", or in a game with `lettered` moves, "S3" or "pass".
bool looks_like_move(std::string_view word, bool lettered) {
  if (lettered && word == "pass") return true;
  if (word.size() < 2 || !is_letter(word[0]) || !is_digit(word[1])) return false;
  return lettered ||
         (word.size() >= 5 && std::string_view("-x:").find(word[2]) != std::string_view::npos &&
          is_letter(word[3]) && is_digit(word[4]));
}

bool is_small_number(std::string_view word) {
  return word.size() <= 2 && to_integer(word).has_value();
}

}  // namespace

void PdnReader::advance() {
  bytes_ += token_.text.size() + token_.value.size();
  token_ = scanner_.next();
}

void PdnReader::fail(std::string cause) {
  if (!game_.fault) game_.fault = Fault{token_.line, std::move(cause)};
}

std::optional<GameRecord> PdnReader::next() {
  game_ = {};
  skip_prose();
  if (token_.kind == Kind::kEnd) return std::nullopt;
  game_.number = ++games_;
  game_.line = token_.line;
  game_.prose = std::exchange(prose_, {});
  items_ = bytes_ = 0;
  read_tags();
  read_moves();
  return std::move(game_);
}

/// A game begins with a tag or, where there are none, with a move at the start of a line or
/// straight after the game before.
void PdnReader::skip_prose() {
  bool at_start = true;
  for (std::string number; token_.kind != Kind::kEnd && token_.kind != Kind::kTag; advance()) {
    at_start = at_start || token_.line_breaks > 0;
    if (token_.kind == Kind::kFault && token_.text.starts_with("the tag")) return;
    if (token_.kind == Kind::kMove && at_start) return;
    if (token_.kind == Kind::kMoveNumber && at_start && number.empty()) {
      number = token_.text + " ";
      continue;
    }
    if (token_.kind != Kind::kFault && token_.kind != Kind::kResult &&
        prose_.size() < kMaxGameBytes) {
      if (!prose_.empty()) prose_ += token_.line_breaks > 0 || !number.empty() ? '\n' : ' ';
      prose_ += std::exchange(number, {}) + std::string(trim(token_.text));
    }
    at_start = at_start && (token_.kind == Kind::kComment || token_.kind == Kind::kResult);
  }
}

/// A set-up position may have neither moves nor a result, so a tag that comes again after a blank
/// line, or a second position, begins the next game.
void PdnReader::read_tags() {
  for (; token_.kind == Kind::kTag || token_.kind == Kind::kFault || token_.kind == Kind::kEscape;
       advance()) {
    if (token_.kind == Kind::kEscape) continue;
    if (token_.kind == Kind::kFault) {
      fail(token_.text);
      continue;
    }
    const auto earlier =
        std::ranges::find(game_.tags, token_.text, [](const auto& tag) { return tag.first; });
    if (earlier != game_.tags.end()) {
      const bool after_position = !game_.tag("FEN").empty();
      const bool after_gap = token_.line_breaks > 1 && earlier + 1 != game_.tags.end();
      if (after_position || after_gap) return;
    }
    if (game_.tags.size() == kMaxTags) {
      fail(fmt::format("the game is over the limit of {} tags", kMaxTags));
    } else {
      game_.tags.emplace_back(token_.text, token_.value);
    }
  }
}

void PdnReader::read_moves() {
  open_lines_.assign(1, {});
  after_word_ = false;
  lettered_moves_ = !game_.tag("Game").empty() && game_.tag("GameType").empty();
  bool moved = false;
  for (; token_.kind != Kind::kEnd; advance()) {
    if (token_.kind == Kind::kTag) {
      // Tags may go on after a comment, as long as they are new ones.
      if (moved || !game_.tag(token_.text).empty() || game_.tags.size() == kMaxTags) break;
      game_.tags.emplace_back(token_.text, token_.value);
      continue;
    }
    const bool main_line = open_lines_.size() == 1;
    if (main_line && moved && token_.kind == Kind::kMoveNumber && token_.text == "1." &&
        token_.line_breaks > (game_.tags.empty() ? 0 : 1)) {
      break;  // the next game, which has no tags
    }
    if (main_line && token_.kind == Kind::kResult) {
      game_.ending = token_.text;
      advance();
      break;
    }
    take_token();
    moved = moved || (!open_lines_[0].empty() && open_lines_[0].back().kind == ItemKind::kMove);
  }
  if (open_lines_.size() > 1) fail("a variation is never closed");
  game_.items = std::move(open_lines_[0]);
}

void PdnReader::take_token() {
  RecordLine& line = open_lines_.back();
  const bool after_move = !line.empty() && line.back().kind == ItemKind::kMove;
  switch (token_.kind) {
    case Kind::kWord:
      return take_word();
    case Kind::kMove:
      add({ItemKind::kMove, token_.text, token_.value});
      break;
    case Kind::kComment:
    case Kind::kEscape:
    case Kind::kResult:
      add_comment(token_.text, /*merge=*/false);
      break;
    case Kind::kMark:
      if (!after_move) return take_word();
      if (line.back().mark.size() < 4) line.back().mark += token_.text;
      break;
    case Kind::kGlyph:
      add({ItemKind::kGlyph, token_.text});
      break;
    case Kind::kSetUp:
      add({ItemKind::kSetUp, token_.text});
      break;
    case Kind::kOpen:
      if (open_lines_.size() > kMaxNesting)
        return fail(fmt::format("variations are nested over {} deep", kMaxNesting));
      open_lines_.emplace_back();
      break;
    case Kind::kClose:
      close_variation();
      break;
    case Kind::kFault:
      fail(token_.text);
      break;
    default:
      break;
  }
  after_word_ = false;
}

/// Prose among the moves is kept as a comment.
void PdnReader::take_word() {
  RecordLine& line = open_lines_.back();
  if (looks_like_move(token_.text, lettered_moves_)) {
    const size_t marks = std::min(token_.text.find_first_of("!?"), token_.text.size());
    add({ItemKind::kMove, token_.text.substr(0, marks), token_.text.substr(marks)});
    after_word_ = false;
    return;
  }
  if (after_word_ && !line.empty() && is_small_number(token_.text) &&
      is_small_number(line.back().text)) {
    fail(fmt::format("'{} {}' is not a move: part its squares with - or x", line.back().text,
                     token_.text));
  }
  add_comment(token_.text, std::exchange(after_word_, true));
}

void PdnReader::add(RecordItem item) {
  if (++items_ > kMaxItems || bytes_ > kMaxGameBytes) {
    return fail(fmt::format("the game is over the limit of {} moves and comments or {} bytes",
                            kMaxItems, kMaxGameBytes));
  }
  item.line = token_.line;
  open_lines_.back().push_back(std::move(item));
}

/// Line breaks in a comment are only layout, so its words are kept with single spaces.
void PdnReader::add_comment(std::string_view text, bool merge) {
  RecordLine& line = open_lines_.back();
  if (!merge || line.empty()) add({ItemKind::kComment});
  if (game_.fault) return;
  std::string& comment = line.back().text;
  if (comment.size() > Scanner::kMaxCommentBytes)
    return fail("the prose among the moves is too long");
  for (const std::string_view word : words(text)) {
    if (!comment.empty()) comment += ' ';
    for (const char c : word) comment += c == '}' ? ')' : c;
  }
}

void PdnReader::close_variation() {
  if (open_lines_.size() == 1) return fail("a ')' closes no variation");
  RecordLine closed = std::move(open_lines_.back());
  open_lines_.pop_back();
  const auto is_comment = [](const RecordItem& item) { return item.kind == ItemKind::kComment; };
  if (!std::ranges::all_of(closed, is_comment))
    return add({.kind = ItemKind::kVariation, .variation = std::move(closed)});
  for (const RecordItem& remark : closed) add_comment("(" + remark.text + ")", /*merge=*/false);
}

}  // namespace kingmaker
