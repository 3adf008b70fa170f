#include "io/unicode.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <optional>
#include <utility>

namespace kingmaker {
namespace {

std::optional<std::string> ascii_for(UChar32 code) {
  constexpr std::u32string_view kLookalikes = U"×✕✖⨯хХχасеАСЕКВ⁄";
  constexpr std::string_view kMeanings = "xxxxxXxaceACEKB/";
  static_assert(kLookalikes.size() == kMeanings.size());
  const auto is = [code](UProperty property) { return u_hasBinaryProperty(code, property) != 0; };
  if (const size_t at = kLookalikes.find(code); at != std::u32string_view::npos)
    return std::string(1, kMeanings[at]);
  if (is(UCHAR_DASH) || code == U'\u00ad') return "-";
  if (is(UCHAR_WHITE_SPACE)) return " ";
  if (is(UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) return "";
  if (is(UCHAR_QUOTATION_MARK)) return "\"";
  // A raised figure is a footnote, and no part of a square.
  if (u_getIntPropertyValue(code, UCHAR_DECOMPOSITION_TYPE) == U_DT_SUPER) return std::nullopt;
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString typed(code);
  const auto plain = icu::Normalizer2::getNFKCInstance(status)->normalize(typed, status);
  if (plain == typed) return std::nullopt;
  std::string text;
  return plainly_typed(plain.toUTF8String(text));
}

}  // namespace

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
