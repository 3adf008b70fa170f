// Bytes to text and back, by ICU.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace kingmaker {

/// Turns a stream into UTF-8 a block at a time, and changes nothing else: line ends and a byte
/// order mark stay, so that encoded() gives the same bytes back.
class Decoder {
 public:
  /// With no `encoding`, ICU chooses among UTF-8, UTF-16, Windows-1251 and Windows-1252. Throws
  /// UsageError for a name that it does not know.
  explicit Decoder(const std::string& encoding = "");

  /// Appends to `text` all that is complete; with `last`, everything.
  void decode(std::string_view bytes, bool last, std::string& text);

  /// Empty while the stream has been plain ASCII, which every candidate reads alike.
  const std::string& encoding() const { return encoding_; }
  /// Whether a byte has made no sense in the encoding, and has become U+FFFD.
  bool lossy() const;

 private:
  struct Converter;

  std::string encoding_;
  std::shared_ptr<Converter> converter_;
  std::string undecided_;
};

/// UTF-8 text in an encoding; an empty name is UTF-8. A character that it lacks is replaced.
std::string encoded(std::string_view text, const std::string& encoding);

}  // namespace kingmaker
