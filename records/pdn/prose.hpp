// Words that are in no comment. What looks like a move, a tag or a result must not pass for prose.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/board.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker {

struct Lookalike {
  enum class Kind : uint8_t { kMove, kTag, kPosition };

  Kind kind;  ///< A result looks like a move.
  std::string text;
  bool leading;  ///< No word comes before it.

  /// "'11/15' looks like a move or a result"
  std::string description() const;
};

/// The first thing in the prose that looks like notation of any game.
std::optional<Lookalike> lookalike_in(std::string_view prose);

/// Takes the first word off `words` and returns it, if it is meant as a move on this board: it is
/// legal, or it is shaped like a move.
std::optional<RecordItem> take_bare_move(std::string_view& words, const Board& board);

/// Throws if prose that is left among the moves could change the game. Returns a warning if it only
/// looks as if it could.
std::optional<std::string> check_prose(std::string_view prose, const Board& board);

/// The words of a comment that begins in `column`, with single spaces and the line breaks that its
/// author meant: blank lines, those after two spaces, and those that no wrapping explains.
std::string unwrapped(std::string_view comment, size_t column);

}  // namespace kingmaker
