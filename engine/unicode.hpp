#pragma once

#include <string>
#include <string_view>

namespace kingmaker {

/// Turns text as people save it into UTF-8 with "\n" line ends, a block at a time. It reads UTF-16
/// in either byte order, with or without a mark, and otherwise UTF-8, taking any byte that is not
/// valid there as Windows-1252. Byte order marks go, and no-break spaces become spaces.
class TextDecoder {
 public:
  /// Appends to `text` all that is complete; with `last`, everything.
  void decode(std::string_view bytes, bool last, std::string& text);

 private:
  enum class Scheme { kUnknown, kBytes, kLittleEndian, kBigEndian };

  void detect_scheme();
  /// Each reads one character at `at` and returns the bytes used.
  size_t read_bytes(size_t at, char32_t& code) const;
  size_t read_units(size_t at, char32_t& code) const;
  void emit(char32_t code, std::string& text);

  Scheme scheme_ = Scheme::kUnknown;
  std::string pending_;
  bool after_return_ = false;
};

std::string to_utf8(std::string_view bytes);

}  // namespace kingmaker
