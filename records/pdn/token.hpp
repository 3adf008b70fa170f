#pragma once

#include <cstdint>
#include <string>

#include "records/pdn/record.hpp"

namespace kingmaker {

struct Token {
  enum class Kind : uint8_t {
    kEnd,
    kTag,
    kMove,
    kMoveNumber,  ///< Or a comma, a full stop or a semicolon that only parts two moves.
    kResult,
    kComment,
    kGlyph,
    kMark,
    kOpen,
    kClose,
    kSetUp,
    kWord,    ///< Anything else: prose, or a move that is not written in numbers.
    kEscape,  ///< A line that begins with "%".
    kFault,   ///< Broken syntax; the text says what.
  };

  Kind kind = Kind::kEnd;
  std::string text{};
  std::string value{};  ///< A tag's value, or a move's marks.
  int64_t line = 0;
  int line_breaks = 0;  ///< Since the token before; 2 or more is a blank line.
  TextSpan span{};
  /// It may be something else: a tag without quotes may be a remark in brackets, and a comment
  /// after ";" may be part of the game.
  bool doubtful = false;
};

}  // namespace kingmaker
