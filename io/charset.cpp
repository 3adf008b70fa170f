#include "io/charset.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <span>
#include <utility>

#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

constexpr size_t kSampleBytes = 1 << 16;

/// What the detector is shown. Moves and English tags would outvote the few names that tell.
std::string telling_words(std::string_view bytes) {
  if (bytes.find('\0') != std::string_view::npos) return std::string(bytes);
  std::string sample;
  if (is_ascii(bytes)) return sample;
  for (const std::string_view word : words(bytes)) {
    const auto foreign = std::ranges::count_if(word, [](char c) { return (c & 0x80) != 0; });
    // Alone, the byte of the Italian word "è" is also the commonest word of Russian.
    if (foreign > 0) sample += fmt::format("{0}{1}{0} ", foreign == 1 ? "x" : "", word);
  }
  return sample;
}

/// ICU's best match among the candidates, Unicode first. It cannot tell Windows-1250 from 1252 by a
/// few names.
std::string likeliest_encoding(std::string_view sample) {
  constexpr int kNoEvidence = 10;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int>(sample.size()), &status);
  int count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const std::string_view wanted : {"UTF-", "windows-1251"}) {
    for (const UCharsetMatch* match : std::span(matches, count)) {
      const std::string_view name = ucsdet_getName(match, &status);
      if (name.starts_with(wanted) && ucsdet_getConfidence(match, &status) > kNoEvidence)
        return std::string(name);
    }
  }
  return "windows-1252";
}

}  // namespace

struct Decoder::Converter {
  explicit Converter(const std::string& name) : icu(ucnv_open(name.c_str(), &status)) {
    if (U_FAILURE(status) != 0) {
      throw UsageError("there is no encoding '{}'; try utf-8, windows-1250 or windows-1251",
                       excerpt(name));
    }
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
  if (undecided_.size() < kSampleBytes && !last) return;
  const size_t cut = last ? std::string::npos : undecided_.find_last_of(" \r\n");
  const std::string_view whole_words =
      std::string_view(undecided_).substr(0, cut == std::string::npos ? cut : cut + 1);
  const std::string sample = telling_words(whole_words);
  if (sample.empty()) {
    text += whole_words;
    undecided_.erase(0, whole_words.size());
    return;
  }
  converter_ = std::make_shared<Converter>(encoding_ = likeliest_encoding(sample));
  converter_->convert(std::exchange(undecided_, {}), last, text);
}

bool Decoder::lossy() const { return converter_ && converter_->lossy; }

std::string encoded(std::string_view text, const std::string& encoding) {
  if (encoding.empty()) return std::string(text);
  std::string bytes(4 * text.size() + 16, '\0');
  UErrorCode status = U_ZERO_ERROR;
  const int size =
      ucnv_convert(encoding.c_str(), "UTF-8", bytes.data(), static_cast<int>(bytes.size()),
                   text.data(), static_cast<int>(text.size()), &status);
  if (U_FAILURE(status) != 0) throw Error("cannot write {}: {}", encoding, u_errorName(status));
  bytes.resize(size);
  return bytes;
}

}  // namespace kingmaker
