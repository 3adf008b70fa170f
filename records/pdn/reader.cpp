#include "records/pdn/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/text.hpp"
#include "records/pdn/prose.hpp"
#include "records/pdn/spelling.hpp"

namespace kingmaker {
namespace {

using Kind = Token::Kind;
using ItemKind = RecordItem::Kind;
using Style = RecordItem::Style;

bool is_figures(const Token& token, size_t least, size_t most) {
  return token.kind == Kind::kWord && token.text.size() >= least && token.text.size() <= most &&
         std::ranges::all_of(token.text, is_digit);
}

/// As in "S3", or in the short Russian "cd4" and "c:e5".
bool is_lettered(const Token& token) {
  if (token.kind != Kind::kWord || !is_letter(token.text[0])) return false;
  const size_t figure = token.text.find_first_not_of("abcdefgh:", 1);
  return figure <= 3 && is_digit(token.text[figure]) && (figure == 1 || token.text[0] >= 'a');
}

/// The game's first tag that is written as this one would be, or the end of its tags.
auto earlier_tag(const GameRecord& game, std::string_view name) {
  return std::ranges::find(game.tags, standard_tag_name(name),
                           [](const auto& tag) { return tag.first; });
}

}  // namespace

void PdnReader::advance() {
  bytes_ += token_.text.size() + token_.value.size();
  game_.source.whole.end = token_.span.end;
  token_ = std::exchange(following_, scanner_.next());
}

void PdnReader::fail(std::string cause) {
  if (!game_.fault) game_.fault = Fault{token_.line, std::move(cause)};
}

void PdnReader::warn(int64_t line, std::string cause) {
  constexpr size_t kMostWarnings = 100;
  if (game_.warnings.size() < kMostWarnings) game_.warnings.push_back({line, std::move(cause)});
}

std::optional<GameRecord> PdnReader::next() {
  if (token_.kind == Kind::kEnd && game_.number == 0) return std::nullopt;
  game_ = {};
  skip_prose();
  if (token_.kind == Kind::kEnd) return std::nullopt;
  game_.number = ++games_;
  game_.line = token_.line;
  game_.source.whole.begin = token_.span.begin;
  items_ = bytes_ = 0;
  open_lines_.assign(1, {});
  const bool loosely_tagged = token_.kind == Kind::kTag && token_.doubtful;
  read_tags();
  read_moves();
  if (loosely_tagged && game_.tags.size() == 1 && game_.items.empty() && game_.tag("FEN").empty() &&
      !game_.fault) {
    game_.fault = {game_.line, fmt::format("'[{} ...' could be a tag or a remark: put its value in "
                                           "quotes, or the remark in braces",
                                           excerpt(game_.tags[0].first))};
  }
  return std::move(game_);
}

/// A game begins with a tag or, where there are none, with a move at the start of a line or
/// straight after the game before.
bool PdnReader::begins_game(bool at_start) const {
  switch (token_.kind) {
    case Kind::kTag:
      return at_start || !token_.doubtful;
    case Kind::kFault:
      return token_.text.starts_with("the tag");
    case Kind::kMove:
      return at_start;
    case Kind::kMoveNumber:
      if (!at_start) return token_.text == "1." && following_.kind == Kind::kMove;
      return following_.kind == Kind::kMove ||
             (token_.text == "1." && (is_figures(following_, 1, 4) || is_lettered(following_)));
    default:
      return at_start && ((is_figures(token_, 4, 4) && is_figures(following_, 4, 4)) ||
                          (token_.text == "1" && following_.kind == Kind::kMove));
  }
}

void PdnReader::skip_prose() {
  std::string bare;  // the words of this line that are in no comment
  int64_t line = 0;
  const auto end_line = [&] {
    const std::optional<Lookalike> found = lookalike_in(std::exchange(bare, {}));
    if (!found) return;
    warn(line, found->description() + ", and is in no game");
    if (found->kind == Lookalike::Kind::kPosition) game_.fault = {line, found->description()};
  };
  for (bool at_start = true; token_.kind != Kind::kEnd; advance()) {
    if (token_.line_breaks > 0) end_line();
    at_start = at_start || token_.line_breaks > 0;
    if (begins_game(at_start)) break;
    line = token_.line;
    const bool comment = token_.kind == Kind::kComment || token_.kind == Kind::kEscape;
    at_start = at_start && (comment || token_.kind == Kind::kResult);
    if (token_.kind == Kind::kFault) warn(line, token_.text);
    if (token_.kind == Kind::kFault || token_.text == "*" || game_.prose.size() > kMaxGameBytes)
      continue;
    const std::string text = token_.kind == Kind::kTag
                                 ? fmt::format("[{} {}]", token_.text, token_.value)
                                 : std::string(trim(token_.text)) + token_.value;
    const bool glued = token_.span.begin == game_.source.whole.end;
    const char* gap = token_.line_breaks > 0 ? "\n" : glued ? "" : " ";
    game_.prose += (game_.prose.empty() ? "" : gap) + text;
    if (!comment || token_.doubtful) bare += (bare.empty() ? "" : gap) + text;
  }
  end_line();
}

/// A set-up position may have neither moves nor a result, so a tag that comes again after a blank
/// line, or a second position, begins the next game.
void PdnReader::read_tags() {
  for (; token_.kind == Kind::kTag || token_.kind == Kind::kFault || token_.kind == Kind::kEscape;
       advance()) {
    if (token_.kind != Kind::kTag) {
      take_token();
      continue;
    }
    const auto earlier = earlier_tag(game_, token_.text);
    if (earlier != game_.tags.end()) {
      const bool after_position = !game_.tag("FEN").empty();
      const bool after_gap = token_.line_breaks > 1 && earlier + 1 != game_.tags.end();
      if (after_position || after_gap) return;
    }
    // "[Black resigns]" must not take the place of a name.
    if (earlier != game_.tags.end() && token_.doubtful) {
      fail(fmt::format("the tag {} comes again, without quotes", excerpt(token_.text)));
    }
    take_tag();
  }
}

void PdnReader::take_tag() {
  if (game_.tags.size() == kMaxTags)
    return fail(fmt::format("the game is over the limit of {} tags", kMaxTags));
  game_.tags.emplace_back(standard_tag_name(token_.text), without_controls(token_.value));
  game_.source.tags.push_back(token_.span);
}

void PdnReader::read_moves() {
  moved_ = after_word_ = after_number_ = false;
  lettered_moves_ = !game_.tag("Game").empty() && game_.tag("GameType").empty();
  for (; token_.kind != Kind::kEnd && !ends_game(); advance()) {
    take_token();
    moved_ = moved_ || (!open_lines_[0].empty() && open_lines_[0].back().kind == ItemKind::kMove);
  }
  game_.source.moves_end = game_.source.whole.end;
  if (token_.kind == Kind::kResult) {
    game_.ending = token_.text;
    advance();
  }
  if (open_lines_.size() > 1) fail("a variation is never closed");
  game_.items = std::move(open_lines_[0]);
  // A position in the prose before a game matters only if the game has none of its own.
  if (game_.fault && game_.fault->line < game_.line && !game_.tag("FEN").empty() &&
      game_.fault->cause.ends_with("FEN tag")) {
    game_.fault.reset();
  }
}

bool PdnReader::ends_game() {
  if (token_.kind == Kind::kTag) {
    // Tags may go on after a comment, as long as they are new ones.
    const bool is_new = earlier_tag(game_, token_.text) == game_.tags.end() &&
                        game_.tag(standard_tag_name(token_.text)).empty();
    const bool fits = !moved_ && is_new && game_.tags.size() < kMaxTags;
    if (!token_.doubtful || fits) return !fits;
    if (token_.line_breaks > 1 || (token_.line_breaks > 0 && following_.kind == Kind::kTag))
      return true;
    token_.kind = Kind::kWord;
    token_.text = fmt::format("[{} {}]", token_.text, token_.value);
    warn(token_.line,
         fmt::format("'{}' looks like a tag, and is kept as a comment", excerpt(token_.text)));
  }
  if (open_lines_.size() > 1) return false;
  const bool next_game_without_tags = moved_ && token_.kind == Kind::kMoveNumber &&
                                      token_.text == "1." &&
                                      token_.line_breaks > (game_.tags.empty() ? 0 : 1);
  return next_game_without_tags || token_.kind == Kind::kResult;
}

void PdnReader::take_token() {
  RecordLine& line = open_lines_.back();
  const bool after_move = !line.empty() && line.back().kind == ItemKind::kMove;
  switch (token_.kind) {
    case Kind::kTag:
      take_tag();
      break;
    case Kind::kWord:
      return take_word();
    case Kind::kMove:
      add({ItemKind::kMove, token_.text, token_.value});
      break;
    case Kind::kMoveNumber:
      // In prose, "12." ends a sentence, unless a move follows.
      if (!lettered_moves_ && after_word_ && is_digit(token_.text[0]) &&
          following_.kind == Kind::kWord && !is_digit(following_.text[0]) &&
          !is_lettered(following_)) {
        return add_comment(token_.text, Style::kBare);
      }
      break;
    case Kind::kComment:
    case Kind::kResult:
      if (token_.doubtful) {
        warn(token_.line,
             fmt::format("';{}' has moves in it, and is kept as a comment", excerpt(token_.text)));
      }
      add_comment(token_.text, Style::kBraces);
      break;
    case Kind::kEscape:
      add({.kind = ItemKind::kComment, .text = token_.text, .style = Style::kLine});
      break;
    case Kind::kMark:
      if (!after_move) return add_comment(token_.text, Style::kBare);
      if (line.back().mark.size() < 4) line.back().mark += token_.text;
      break;
    case Kind::kGlyph:
      if (after_move && token_.text == kForcedGlyph) {
        if (!line.back().mark.ends_with('*')) line.back().mark += '*';
      } else {
        add({ItemKind::kGlyph, token_.text});
      }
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
    default:
      fail(token_.text);
  }
  after_word_ = false;
  after_number_ = token_.kind == Kind::kMoveNumber && is_digit(token_.text[0]);
}

/// A word that is not plainly a move is left for the Replayer, which knows the game.
void PdnReader::take_word() {
  const bool numbered = std::exchange(after_number_, false);
  if (!lettered_moves_ && !after_word_ && !numbered && is_figures(token_, 1, 2) &&
      following_.kind == Kind::kMove)
    return;  // a move number without its dot
  if ((lettered_moves_ && (is_lettered(token_) || token_.text == "pass")) ||
      (numbered &&
       (is_figures(token_, 1, 1) || is_figures(token_, 4, 24) || is_lettered(token_)))) {
    const size_t marks = std::min(token_.text.find_first_of("!?,"), token_.text.size());
    std::string mark = token_.text.substr(marks);
    std::erase(mark, ',');
    if (mark.find_first_not_of("!?") == std::string::npos) {
      add({ItemKind::kMove, token_.text.substr(0, marks), mark});
      after_word_ = false;
      return;
    }
  }
  add_comment(token_.text, Style::kBare);
}

void PdnReader::add(RecordItem item) {
  if (++items_ > kMaxItems || bytes_ > kMaxGameBytes) {
    return fail(fmt::format("the game is over the limit of {} moves and comments or {} bytes",
                            kMaxItems, kMaxGameBytes));
  }
  item.line = token_.line;
  open_lines_.back().push_back(std::move(item));
}

/// Bare words on one line make one comment.
void PdnReader::add_comment(std::string_view text, Style style) {
  RecordLine& line = open_lines_.back();
  const bool joins = std::exchange(after_word_, style == Style::kBare) && style == Style::kBare &&
                     token_.line_breaks == 0 && !line.empty();
  after_number_ = false;
  if (!joins) add({.kind = ItemKind::kComment, .style = style});
  if (game_.fault) return;
  std::string& comment = line.back().text;
  if (comment.size() > Scanner::kMaxCommentBytes || bytes_ > kMaxGameBytes)
    return fail("the prose among the moves is too long");
  comment += (comment.empty() ? "" : " ") + unwrapped(text, token_.column);
}

void PdnReader::close_variation() {
  if (open_lines_.size() == 1) return fail("a ')' closes no variation");
  RecordLine closed = std::move(open_lines_.back());
  open_lines_.pop_back();
  const auto is_comment = [](const RecordItem& item) { return item.kind == ItemKind::kComment; };
  if (!std::ranges::all_of(closed, is_comment))
    return add({.kind = ItemKind::kVariation, .variation = std::move(closed)});
  for (const RecordItem& remark : closed) {
    const std::string text = "(" + remark.text + ")";
    if (parse_result(remark.text) || (remark.style == Style::kBare && lookalike_in(remark.text))) {
      warn(remark.line, fmt::format("'{}' looks like a move or a result, and is kept as a comment",
                                    excerpt(text)));
    }
    add_comment(text, Style::kBraces);
  }
}

}  // namespace kingmaker
