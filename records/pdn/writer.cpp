#include "records/pdn/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "io/text.hpp"
#include "records/pdn/spelling.hpp"

namespace kingmaker {
namespace {

using ItemKind = RecordItem::Kind;

std::string escaped(std::string_view value) {
  std::string text;
  for (const char c : without_controls(value)) {
    if (c == '"' || c == '\\') text += '\\';
    text += c;
  }
  return text;
}

/// A game may spell its moves as it likes. One that would be read as something else, such as "1-0"
/// or "take 3", is written in the manner of a set-up position.
std::string written_move(const std::string& text, const std::string& mark) {
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '-' || c == ':'; };
  Token token;
  const bool plain = !text.empty() && std::ranges::all_of(text, is_plain) && text.back() != '-' &&
                     text.find_first_of("-xX") != 0 && scan_notation(text, token) == text.size() &&
                     token.kind != Token::Kind::kResult && token.text == text;
  return (plain ? text : fmt::format("/MOVE \"{}\"/", text)) + mark;
}

/// Fills lines with words.
class MoveText {
 public:
  /// `number` and `last_seat` are those of the move before the line.
  /// The items before `first` are only counted.
  void write_line(const RecordLine& line, int number, int last_seat, size_t first = 0) {
    std::pair before{number, last_seat};
    bool interrupted = true;
    for (size_t index = 0; index < line.size(); ++index) {
      const RecordItem& item = line[index];
      const bool new_round = number == 0 || item.seat < last_seat;
      if (item.kind == ItemKind::kMove) {
        before = {number, last_seat};
        number += new_round ? 1 : 0;
        last_seat = item.seat;
      }
      if (index < first) continue;
      switch (item.kind) {
        case ItemKind::kMove: {
          const std::string label =
              fmt::format("{}{} ", number, new_round && item.seat == 0 ? "." : "...");
          std::string mark = item.mark;
          const bool forced = std::erase(mark, '*') > 0;
          write((new_round || interrupted ? label : "") + written_move(item.text, mark));
          if (forced) write(kForcedGlyph);
          break;
        }
        case ItemKind::kComment:
          item.style == RecordItem::Style::kLine ? write_escape(item.text)
                                                 : write_comment(item.text);
          break;
        case ItemKind::kGlyph:
          write(item.text);
          break;
        case ItemKind::kSetUp:
          write(fmt::format("/FEN \"{}\"/", item.text));
          break;
        case ItemKind::kVariation:
          opening_ += '(';
          write_line(item.variation, before.first, before.second);
          text_ += std::exchange(opening_, {}) + ')';
          break;
      }
      interrupted = item.kind != ItemKind::kMove;
    }
  }

  void write(std::string_view word) {
    constexpr size_t kWidth = 79;
    // At the start of a line these would be read as a tag, an escape or the next game.
    const bool may_break =
        !word.starts_with('[') && !word.starts_with('%') && !word.starts_with("1. ");
    if (text_.size() - line_start_ + word.size() >= kWidth && may_break &&
        text_.size() > line_start_) {
      text_ += '\n';
      line_start_ = text_.size();
    } else if (text_.size() > line_start_) {
      text_ += ' ';
    }
    text_ += std::exchange(opening_, {});
    text_ += word;
  }

  const std::string& text() const { return text_; }

 private:
  void write_escape(std::string_view text) {
    if (!opening_.empty()) write("");
    if (text_.size() > line_start_) text_ += '\n';
    text_ += fmt::format("%{}\n", without_controls(text));
    line_start_ = text_.size();
  }

  /// Two spaces tell the author's line breaks from those of wrapping.
  void write_comment(std::string_view text) {
    opening_ += '{';
    for (const std::string_view line : split(trim(text), '\n')) {
      std::string plain = without_controls(line);
      std::ranges::replace(plain, '}', ')');
      if (opening_.empty()) {
        text_ += text_.size() > line_start_ ? "  \n" : "\n";
        line_start_ = text_.size();
        if (plain.starts_with('[') || plain.starts_with('%')) text_ += ' ';
      }
      for (const std::string_view word : words(plain)) write(word);
    }
    if (!opening_.empty()) write("");
    text_ += '}';
  }

  std::string text_;
  std::string opening_;  // brackets that wait for the next word
  size_t line_start_ = 0;
};

using Tags = std::vector<std::pair<std::string, std::string>>;

std::string tag_text(std::string_view name, std::string_view value) {
  return fmt::format("[{} \"{}\"]", standard_tag_name(name), escaped(value));
}

/// PDN 3.0 ends every game with "*". Records of other games than draughts end with their result.
std::string terminator_of(const GameRecord& record) {
  return !record.tag("Game").empty() && record.tag("GameType").empty() ? record.result() : "*";
}

/// The tags, with a result that only the moves gave. The text of a tag that named none is kept.
Tags tags_with_result(const GameRecord& record) {
  GameRecord tagged;
  tagged.tags = record.tags;
  const std::string given(record.tag("Result"));
  if (is_score(given) && !record.tag("ResultFormat").empty()) return record.tags;
  if (terminator_of(record) != record.result() && parse_result(given) != record.result()) {
    if (given.size() > 1 && !parse_result(given)) tagged.set_tag("ResultText", given);
    tagged.set_tag("Result", in_own_tokens(record.result(), record));
  } else if (const auto standard = parse_result(given)) {
    tagged.set_tag("Result", in_own_tokens(*standard, record));
  }
  return std::move(tagged.tags);
}

bool begins_with(const RecordLine& line, const RecordLine& start) {
  const auto same = [](const RecordItem& a, const RecordItem& b) {
    return a.kind == b.kind && a.text == b.text && a.mark == b.mark;
  };
  return std::ranges::mismatch(line, start, same).in2 == start.end();
}

}  // namespace

std::string with_line_ends(std::string_view text, std::string_view line_end) {
  std::string converted;
  for (const char c : text) converted += c == '\n' ? line_end : std::string_view(&c, 1);
  return converted;
}

std::string prose_to_pdn(std::string_view prose) {
  std::string text;
  if (prose.empty()) return text;
  for (const std::string_view lines : split(prose, '\n')) {
    for (const std::string_view line : split(lines, '\r'))
      text += fmt::format("% {}\n", without_controls(line));
  }
  return text;
}

std::string to_pdn(const GameRecord& record) {
  std::string text = prose_to_pdn(record.prose);
  const Tags tags = tags_with_result(record);
  for (const auto& [name, value] : tags) text += tag_text(name, value) + "\n";
  MoveText moves;
  moves.write_line(record.items, 0, 0);
  moves.write(terminator_of(record));
  return fmt::format("{}{}{}\n\n", text, tags.empty() ? "" : "\n", moves.text());
}

std::optional<std::string> continued_pdn(const LoadedGame& loaded, const GameRecord& now,
                                         std::string_view line_end) {
  const GameRecord& before = loaded.record;
  if (!begins_with(now.items, before.items)) return std::nullopt;
  const GameSource& source = before.source;
  std::string text;
  size_t copied = source.whole.begin;
  const auto copy_up_to = [&](size_t end) {
    text += loaded.text.substr(copied - source.whole.begin, end - copied);
    copied = end;
  };
  // A tag that replaying has added has no place in the text yet.
  const std::span written(before.tags.data(), source.tags.size());
  for (size_t index = 0; index < written.size(); ++index) {
    const auto& [name, value] = before.tags[index];
    if (now.tag(name) != before.tag(name)) {
      copy_up_to(source.tags[index].begin);
      text += tag_text(name, now.tag(name));
      copied = source.tags[index].end;
    }
    copy_up_to(source.tags[index].end);
  }
  for (const auto& [name, value] : now.tags) {
    if (std::ranges::count(written, name, &Tags::value_type::first) > 0) continue;
    text += written.empty() ? tag_text(name, value).append(line_end)
                            : std::string(line_end) + tag_text(name, value);
  }
  copy_up_to(source.moves_end);
  MoveText moves;
  moves.write_line(now.items, 0, 0, before.items.size());
  if (!moves.text().empty()) text += with_line_ends("\n" + moves.text(), line_end);
  if (!before.ending.empty() && now.result() == before.result()) {
    copy_up_to(source.whole.end);
    return text;
  }
  return text.append(moves.text().empty() ? line_end : " ").append(terminator_of(now));
}

}  // namespace kingmaker
