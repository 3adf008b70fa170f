#include "io/unicode.hpp"

#include <unicode/utf8.h>
#include <algorithm>
#include <optional>
#include <utility>

#include "io/charsets.hpp"
#include "io/error.hpp"
#include "io/remedies.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

constexpr size_t kSampleBytes = 1 << 16;

std::unique_ptr<Converter> converter_for(const std::string& name) {
  if (auto converter = open_converter(name)) return converter;
  throw UsageError("there is no encoding '{}'; try utf-8, windows-1250 or windows-1251",
                   excerpt(name));
}

std::optional<std::string> ascii_for(UChar32 code) {
  constexpr std::u32string_view kLookalikes = U"×✕✖⨯хХχасеАСЕКВ⁄";
  constexpr std::string_view kMeanings = "xxxxxXxaceACEKB/";
  static_assert(kLookalikes.size() == kMeanings.size());
  if (const size_t at = kLookalikes.find(code); at != std::u32string_view::npos)
    return std::string(1, kMeanings[at]);
  const Letter letter = letter_of(code);
  if (letter.dash || code == U'\u00ad') return "-";
  if (letter.space) return " ";
  if (letter.invisible) return "";
  if (letter.quote) return "\"";
  // A raised figure is a footnote, and no part of a square.
  if (letter.raised || letter.plainer.empty()) return std::nullopt;
  return plainly_typed(letter.plainer);
}

}  // namespace

Decoder::Decoder(const std::string& encoding) {
  // Plain "UTF-16" names no byte order, which the text has to show.
  if (encoding.empty() || bare_name(encoding) == "utf16") return;
  converter_ = converter_for(encoding_ = encoding);
}

void Decoder::decode(std::string_view bytes, bool last, std::string& text) {
  if (converter_) return converter_->convert(bytes, last, text);
  undecided_ += bytes;
  // ASCII reads alike in any encoding, so the question is put off until there is something else.
  // The line that it stands in is held back with it.
  constexpr size_t kLeadBytes = 80;
  const auto other =
      std::ranges::find_if(undecided_, [](char c) { return c == 0 || (c & 0x80) != 0; });
  const auto ascii = static_cast<size_t>(other - undecided_.begin());
  const size_t settled =
      last && other == undecided_.end() ? ascii : ascii - std::min(ascii, kLeadBytes);
  text.append(undecided_, 0, settled);
  undecided_.erase(0, settled);
  if (undecided_.empty() || (undecided_.size() < kSampleBytes && !last)) return;
  encoding_ = detected_encoding(undecided_);
  if (encoding_.empty())
    throw Error("the text does not show what encoding it has; {}", kNameEncoding.by_flag);
  converter_ = converter_for(encoding_);
  converter_->convert(std::exchange(undecided_, {}), last, text);
}

bool Decoder::lossy() const { return converter_ && converter_->lossy(); }

void Decoder::require_whole(std::string_view text) const {
  if (lossy() && text.find("\ufffd") != std::string_view::npos)
    throw Error("some bytes are not {}; {}", encoding_, kNameEncoding.by_flag);
}

std::string encoded(std::string_view text, const std::string& encoding) {
  if (encoding.empty()) return std::string(text);
  std::string lacking;
  std::string bytes = converter_for(encoding)->encode(text, lacking);
  if (!lacking.empty()) throw Error("the file is in {}, which has no '{}'", encoding, lacking);
  return bytes;
}

std::vector<size_t> byte_offsets(std::string_view bytes, const std::string& encoding,
                                 std::vector<size_t> places) {
  if (encoding.empty()) return places;
  const auto converter = converter_for(encoding);
  std::string_view rest = bytes;
  for (size_t decoded = 0; size_t & place : places) {
    while (decoded < place && !rest.empty()) decoded += converter->skip_letter(rest);
    place = bytes.size() - rest.size();
  }
  return places;
}

void TextDecoder::decode(std::string_view bytes, bool last, std::string& text) {
  constexpr std::string_view kByteOrderMark = "\ufeff";
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  constexpr char kEndOfFileMark = '\x1a';
  std::string decoded;
  decoder_.decode(bytes, last, decoded);
  for (const char c : decoded) {
    const bool after_return = std::exchange(after_return_, c == '\r');
    if ((c == '\n' && after_return) || c == kEndOfFileMark) continue;
    text += c == '\r' ? '\n' : c;
    if (text.ends_with(kByteOrderMark)) text.resize(text.size() - kByteOrderMark.size());
    if (text.ends_with(kNoBreakSpace)) text.replace(text.size() - kNoBreakSpace.size(), 2, " ");
  }
}

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
  std::string text;
  TextDecoder(encoding).decode(bytes, true, text);
  return text;
}

std::string plainly_typed(std::string_view text, std::vector<size_t>* origins) {
  std::string plain;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    UChar32 code = 0;
    U8_NEXT(bytes, at, text.size(), code);
    const std::optional<std::string> ascii = code < 0x80 ? std::nullopt : ascii_for(code);
    plain += ascii ? *ascii : text.substr(start, at - start);
    if (origins != nullptr) origins->resize(plain.size(), start);
  }
  if (origins != nullptr) origins->push_back(text.size());
  return plain;
}

}  // namespace kingmaker
