// A game as PDN holds it. Games other than draughts use the same syntax with their own moves.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/game.hpp"
#include "engine/rules.hpp"

namespace kingmaker {

struct RecordItem {
  enum class Kind : uint8_t { kMove, kComment, kGlyph, kVariation, kSetUp };
  /// How a comment was written: in braces, as words among the moves, or as a "%" line.
  enum class Style : uint8_t { kBraces, kBare, kLine };

  Kind kind;
  /// A move, a comment without its braces, a glyph such as "$3", or a position.
  std::string text{};
  std::string mark{};  ///< A move's "!", "?" or "*".
  int seat = 0;        ///< Who made the move; known once the record has been replayed.
  int64_t line = 0;
  std::vector<RecordItem> variation{};  ///< An alternative to the move before.
  Style style = Style::kBraces;

  /// Whether it leads to another position.
  bool is_turn() const { return kind == Kind::kMove || kind == Kind::kSetUp; }
};
using RecordLine = std::vector<RecordItem>;

struct Fault {
  int64_t line;
  std::string cause;
};

/// Bytes of a file's text, once it is UTF-8.
struct TextSpan {
  size_t begin = 0;
  size_t end = 0;
};

/// Where a game stands in the text that it was read from.
struct GameSource {
  TextSpan whole{};
  size_t moves_end = 0;  ///< Before the result.
  std::vector<TextSpan> tags{};
};

struct GameRecord {
  std::vector<std::pair<std::string, std::string>> tags;
  RecordLine items;
  std::string ending;  ///< The result after the moves, in standard form; empty if there is none.
  std::string prose;   ///< What stood between this game and the one before.

  int64_t number = 0;  ///< Its place in the file, from 1.
  int64_t line = 0;
  std::optional<Fault> fault;     ///< The first thing found wrong with it.
  std::vector<Fault> warnings{};  ///< Text in it or before it that may have been meant as notation.
  GameSource source{};

  /// The last tag of that name, in any letter case; empty if there is none.
  std::string_view tag(std::string_view name) const;
  void set_tag(std::string_view name, std::string value);
  /// The Result tag if it gives one, else the ending, else "*".
  std::string result() const;
  /// Whether it has a result or a score.
  bool is_finished() const;
};

/// What PDN 3.0 has in place of the mark "*".
constexpr std::string_view kForcedGlyph = "$7";

bool is_tag_letter(char c);
/// The nearest name that PDN 3.0 allows: it begins with a capital, and has no hyphen.
std::string standard_tag_name(std::string_view name);

/// The standard form of a result, such as "1-0" for "2-0", if `text` is one.
std::optional<std::string> parse_result(std::string_view text);

/// Whether `text` is a result in points of a tournament's own, such as "7-3" or "1+ - 1-".
bool is_score(std::string_view text);

/// The record's result. It is unfinished if there is none.
Outcome recorded_outcome(const GameRecord& record, int seats);

/// Adds the tags that say which game and variant a record is of.
void tag_game(GameRecord& record, const GameInfo& game);

/// "game 3, line 40: ..."
std::string describe_fault(const GameRecord& record);
std::string describe_fault(const GameRecord& record, const Fault& fault);

// PDN's GameType tag, which says what game of draughts a record is of.

/// The rules that a tag such as "20" or "20,W,10,10,N2,0" names, in its notation. They are
/// `likeliest` itself if that fits. Throws for a game that is not here.
SharedRules rules_of_game_type(std::string_view tag, const SharedRules& likeliest);

/// The game that a Variant tag names, such as "Russian". Null if it names none, since the tag has
/// other uses. Throws for a game that is not here.
SharedRules rules_of_variant(std::string_view tag);

/// The tag as the standard has it.
std::string standard_game_type(std::string_view tag);

/// A result in standard form, in the tokens of the record's game: "2-0" for "1-0" in some.
std::string in_own_tokens(const std::string& result, const GameRecord& record);

/// For an illegal record without the tag, the game that it seems to be of. Empty if it shows none.
std::string guess_game_type(const GameRecord& record, const GameInfo& read_as);

}  // namespace kingmaker
