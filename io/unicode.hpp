// Text as people save and type it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/charset.hpp"

namespace kingmaker {

/// A Decoder for text that is only read. Lines end in "\n", byte order marks go, and no-break
/// spaces become spaces.
class TextDecoder {
 public:
  explicit TextDecoder(const std::string& encoding) : decoder_(encoding) {}

  /// Appends to `text` all that is complete; with `last`, everything.
  void decode(std::string_view bytes, bool last, std::string& text);

 private:
  Decoder decoder_;
  bool after_return_ = false;
};

std::string to_utf8(std::string_view bytes, const std::string& encoding);

/// UTF-8 notation as a keyboard would have it: typeset dashes, spaces, quotes, digits and fractions
/// become ASCII, and so do the signs and Cyrillic letters that look like those of a move. If
/// `origins` is given, it gets the place in `text` of each byte of the result, and then its end.
std::string plainly_typed(std::string_view text, std::vector<size_t>* origins = nullptr);

}  // namespace kingmaker
