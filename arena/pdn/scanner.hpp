#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <string_view>

#include "engine/unicode.hpp"

namespace kingmaker {

struct Token {
  enum class Kind : uint8_t {
    kEnd,
    kTag,
    kMove,
    kMoveNumber,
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
  std::string value{};  ///< A tag's.
  int64_t line = 0;
  int line_breaks = 0;  ///< Since the token before; 2 or more is a blank line.
};

/// Cuts PDN into tokens, holding only a window of the stream.
class Scanner {
 public:
  /// The most bytes in a comment. Any other token is within one line and kLookahead bytes.
  static constexpr size_t kMaxCommentBytes = 1 << 20;
  static constexpr size_t kLookahead = 8192;

  explicit Scanner(std::istream& input) : input_(&input) {}

  Token next();

 private:
  /// What is left of the stream: at least kLookahead bytes unless it ends sooner.
  std::string_view ahead();
  std::string_view rest_of_line();
  /// Fills in a token and returns the bytes that it takes up.
  size_t scan(Token& token);
  void scan_comment(Token& token);

  std::istream* input_;
  TextDecoder decoder_;
  std::string text_;
  size_t at_ = 0;
  int64_t line_ = 1;
  bool drained_ = false;
};

}  // namespace kingmaker
