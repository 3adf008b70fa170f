// How single tokens are spelled. Each scan fills in `token` and returns the bytes that it
// takes up, or 0 if the text does not begin with one.
#pragma once

#include <string>
#include <string_view>

#include "records/pdn/scanner.hpp"

namespace kingmaker {

/// With spaces for control characters: zero bytes would have the file read back as UTF-16.
std::string without_controls(std::string_view text);

/// `[Name "value"]`, with any kind of quotes or none.
size_t scan_tag(std::string_view line, Token& token);

/// What stands among the moves, but for comments. The text has to be plainly_typed().
size_t scan_notation(std::string_view text, Token& token);

/// A comment to the end of the line, unless moves follow: then it only parts them.
size_t scan_semicolon(std::string_view line, Token& token);

/// Up to the next space or bracket.
size_t word_length(std::string_view text);

}  // namespace kingmaker
