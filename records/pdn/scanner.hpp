#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <string_view>

#include "io/unicode.hpp"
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
  size_t column = 0;    ///< The bytes of its line that come before it.
  TextSpan span{};
  /// It may be something else: a tag without quotes may be a remark in brackets, and a comment
  /// after ";" may be part of the game.
  bool doubtful = false;
};

/// Cuts PDN into tokens, holding only a window of the stream.
class Scanner {
 public:
  /// The most bytes in a comment. Any other token is within one line and kLookahead bytes.
  static constexpr size_t kMaxCommentBytes = 1 << 20;
  static constexpr size_t kLookahead = 8192;

  /// `encoding` is as for a Decoder.
  explicit Scanner(std::istream& input, const std::string& encoding = "")
      : input_(&input), decoder_(encoding) {}

  Token next();
  const Decoder& decoder() const { return decoder_; }

 private:
  /// What is left of the stream: at least kLookahead bytes unless it ends sooner.
  std::string_view ahead();
  std::string_view rest_of_line();
  /// Moves on, and returns the line ends that it passed.
  int pass(size_t bytes);
  size_t space_length();
  /// Fills in a token and returns the bytes that it takes up.
  size_t scan(Token& token, bool starts_line);
  /// Keeps what scan_by_context() needs to know of the game so far.
  void note(const Token& token);
  size_t scan_by_context(Token& token);
  size_t scan_typeset(Token& token);
  void scan_comment(Token& token);

  std::istream* input_;
  Decoder decoder_;
  std::string text_;
  size_t dropped_ = 0;  // the bytes of text before text_
  size_t at_ = 0;
  int64_t line_ = 1;
  size_t line_start_ = 0;
  bool drained_ = false;
  std::string score_;  // the Result tag, if it is a score that may stand after the moves too
  bool long_game_ = false;
};

}  // namespace kingmaker
