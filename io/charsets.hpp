// What unicode.cpp needs of a library. charsets.cpp has it by ICU, and browser/ by iconv and the
// page.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/text.hpp"

namespace kingmaker {

/// Between one encoding and UTF-8.
class Converter {
 public:
  virtual ~Converter() = default;

  /// Appends to `text` all that is complete; with `last`, everything.
  virtual void convert(std::string_view bytes, bool last, std::string& text) = 0;
  /// Whether a byte has made no sense there, and has become U+FFFD.
  virtual bool lossy() const = 0;
  /// Takes a letter off the front of `bytes`, and returns its length in UTF-8.
  virtual size_t skip_letter(std::string_view& bytes) = 0;
  /// Stops at a letter that the encoding lacks, and puts that in `lacking`.
  virtual std::string encode(std::string_view text, std::string& lacking) = 0;
};

/// Null for an unknown name.
std::unique_ptr<Converter> open_converter(const std::string& name);
/// Empty if the bytes do not show it.
std::string detected_encoding(std::string_view bytes);

/// "utf16" for "UTF-16", and for its other spellings.
inline std::string bare_name(std::string_view encoding) {
  std::string name = lowercase(encoding);
  std::erase_if(name, [](char c) { return !is_letter(c) && !is_digit(c); });
  return name;
}

/// What Unicode says of a character.
struct Letter {
  bool dash, space, invisible, quote, raised;
  std::string plainer;  ///< Its form under NFKC, if that is another.
};
Letter letter_of(int32_t code);

}  // namespace kingmaker
