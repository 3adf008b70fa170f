// Text as people save and type it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace kingmaker {

class Converter;

// Bytes to text and back.

/// Turns a stream into UTF-8 a block at a time, and changes nothing else: line ends and a byte
/// order mark stay, so that encoded() gives the same bytes back.
class Decoder {
 public:
  /// With no `encoding`, one is detected, and decode() throws if none can be. Throws UsageError
  /// for an unknown name.
  explicit Decoder(const std::string& encoding = "");

  /// Appends to `text` all that is complete; with `last`, everything.
  void decode(std::string_view bytes, bool last, std::string& text);

  /// Empty while the stream has been plain ASCII, and nothing has had to be decided.
  const std::string& encoding() const { return encoding_; }
  /// Whether a byte has made no sense in the encoding, and has become U+FFFD.
  bool lossy() const;
  /// Throws if that has happened to `text`, which is to be written.
  void require_whole(std::string_view text) const;

 private:
  std::string encoding_;
  std::shared_ptr<Converter> converter_;
  std::string undecided_;
};

/// UTF-8 text in an encoding; an empty name is UTF-8. Throws for a character that it lacks.
std::string encoded(std::string_view text, const std::string& encoding);

/// Where some rising places of the decoded text lie in the bytes.
std::vector<size_t> byte_offsets(std::string_view bytes, const std::string& encoding,
                                 std::vector<size_t> places);

// Text as people save and type it.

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
