#include "io/unicode.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>
#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

constexpr size_t kSampleBytes = 1 << 16;

std::string detected_encoding(std::string_view bytes) {
  constexpr int kNoEvidence = 10;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int>(bytes.size()), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  if (match == nullptr || ucsdet_getConfidence(match, &status) <= kNoEvidence)
    throw Error(
        "the text does not show what encoding it has; name it, as with --encoding windows-1252");
  return ucsdet_getName(match, &status);
}

icu::LocalUConverterPointer converter_for(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
  if (U_FAILURE(status) != 0) {
    throw UsageError("there is no encoding '{}'; try utf-8, windows-1250 or windows-1251",
                     excerpt(name));
  }
  return converter;
}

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
  const icu::Normalizer2* normaliser = icu::Normalizer2::getNFKCInstance(status);
  if (normaliser == nullptr) return std::nullopt;  // ICU has been built without its data
  const icu::UnicodeString plain = normaliser->normalize(typed, status);
  if (plain == typed) return std::nullopt;
  std::string text;
  return plainly_typed(plain.toUTF8String(text));
}

}  // namespace

struct Decoder::Converter {
  explicit Converter(const std::string& name) : icu(converter_for(name)) {
    const auto replace = [](const void* self, UConverterToUnicodeArgs* at, const char* bytes,
                            int length, UConverterCallbackReason reason, UErrorCode* problem) {
      if (reason <= UCNV_IRREGULAR) static_cast<const Converter*>(self)->lossy = true;
      UCNV_TO_U_CALLBACK_SUBSTITUTE(nullptr, at, bytes, length, reason, problem);
    };
    ucnv_setToUCallBack(icu.getAlias(), replace, this, nullptr, nullptr, &status);
  }

  void convert(std::string_view bytes, bool last, std::string& text) {
    std::u16string units(2 * bytes.size() + 16, 0);
    char16_t* end = units.data();
    const char* next = bytes.data();
    ucnv_toUnicode(icu.getAlias(), &end, end + units.size(), &next, next + bytes.size(), nullptr,
                   static_cast<UBool>(last), &status);
    icu::UnicodeString(0, units.data(), static_cast<int>(end - units.data())).toUTF8String(text);
  }

  UErrorCode status = U_ZERO_ERROR;
  mutable bool lossy = false;
  icu::LocalUConverterPointer icu;
};

Decoder::Decoder(const std::string& encoding) {
  // Plain "UTF-16" names no byte order, which the text has to show.
  if (encoding.empty() || ucnv_compareNames(encoding.c_str(), "UTF-16") == 0) return;
  converter_ = std::make_shared<Converter>(encoding_ = encoding);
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
  converter_ = std::make_shared<Converter>(encoding_ = detected_encoding(undecided_));
  converter_->convert(std::exchange(undecided_, {}), last, text);
}

bool Decoder::lossy() const { return converter_ && converter_->lossy; }

void Decoder::require_whole(std::string_view text) const {
  if (lossy() && text.find("\ufffd") != std::string_view::npos)
    throw Error("some bytes are not {}; name the encoding, as with --encoding", encoding_);
}

std::string encoded(std::string_view text, const std::string& encoding) {
  if (encoding.empty()) return std::string(text);
  const icu::LocalUConverterPointer converter = converter_for(encoding);
  UErrorCode status = U_ZERO_ERROR;
  ucnv_setFromUCallBack(converter.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
  std::string bytes(4 * text.size() + 16, '\0');
  const int size =
      icu::UnicodeString::fromUTF8({text.data(), static_cast<int>(text.size())})
          .extract(bytes.data(), static_cast<int>(bytes.size()), converter.getAlias(), status);
  if (U_FAILURE(status) == 0) return bytes.substr(0, size);
  std::array<char16_t, 4> units{};
  auto count = static_cast<int8_t>(units.size());
  status = U_ZERO_ERROR;
  ucnv_getInvalidUChars(converter.getAlias(), units.data(), &count, &status);
  std::string letter;
  throw Error("the file is in {}, which has no '{}'", encoding,
              icu::UnicodeString(units.data(), count).toUTF8String(letter));
}

std::vector<size_t> byte_offsets(std::string_view bytes, const std::string& encoding,
                                 std::vector<size_t> places) {
  if (encoding.empty()) return places;
  const icu::LocalUConverterPointer converter = converter_for(encoding);
  UErrorCode status = U_ZERO_ERROR;
  const char* next = bytes.data();
  const char* end = next + bytes.size();
  for (size_t decoded = 0; size_t & place : places) {
    while (decoded < place && next < end) {
      const UChar32 code = ucnv_getNextUChar(converter.getAlias(), &next, end, &status);
      if (U_FAILURE(status) != 0) throw Error("cannot read {}: {}", encoding, u_errorName(status));
      decoded += U8_LENGTH(code);
    }
    place = next - bytes.data();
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
