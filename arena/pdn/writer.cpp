#include "arena/pdn/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/text.hpp"

namespace kingmaker {
namespace {

using ItemKind = RecordItem::Kind;

std::string escaped(std::string_view value) {
  std::string text;
  for (const char c : value) {
    if (c == '"' || c == '\\') text += '\\';
    text += static_cast<unsigned char>(c) < ' ' && c != '\t' ? ' ' : c;
  }
  return text;
}

/// Fills lines with words.
class MoveText {
 public:
  /// `number` and `last_seat` are those of the move before the line.
  void write_line(const RecordLine& line, int number, int last_seat) {
    std::pair before{number, last_seat};
    bool interrupted = true;
    for (const RecordItem& item : line) {
      switch (item.kind) {
        case ItemKind::kMove: {
          before = {number, last_seat};
          const bool new_round = number == 0 || item.seat < last_seat;
          number += new_round ? 1 : 0;
          last_seat = item.seat;
          const std::string label =
              fmt::format("{}{} ", number, new_round && item.seat == 0 ? "." : "...");
          write((new_round || interrupted ? label : "") + item.text + item.mark);
          break;
        }
        case ItemKind::kComment:
          write_comment(item.text);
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
    if (text_.size() - line_start_ + word.size() >= kWidth && may_break && !text_.empty()) {
      text_ += '\n';
      line_start_ = text_.size();
    } else if (!text_.empty()) {
      text_ += ' ';
    }
    text_ += std::exchange(opening_, {});
    text_ += word;
  }

  const std::string& text() const { return text_; }

 private:
  void write_comment(std::string comment) {
    std::ranges::replace(comment, '}', ')');
    opening_ += '{';
    for (const std::string_view word : words(comment)) write(word);
    if (!opening_.empty()) write("");
    text_ += '}';
  }

  std::string text_;
  std::string opening_;  // brackets that wait for the next word
  size_t line_start_ = 0;
};

}  // namespace

std::string prose_to_pdn(std::string_view prose) {
  std::string text;
  if (prose.empty()) return text;
  for (const std::string_view line : split(prose, '\n')) text += fmt::format("% {}\n", line);
  return text;
}

std::string to_pdn(const GameRecord& record) {
  std::string text = prose_to_pdn(record.prose);
  for (const auto& [name, value] : record.tags)
    text += fmt::format("[{} \"{}\"]\n", name, escaped(value));
  MoveText moves;
  moves.write_line(record.items, 0, 0);
  moves.write(record.result());
  return fmt::format("{}{}{}\n\n", text, record.tags.empty() ? "" : "\n", moves.text());
}

}  // namespace kingmaker
