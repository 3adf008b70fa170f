#include "io/charsets.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>
#include <array>

#include "io/error.hpp"

namespace kingmaker {
namespace {

class IcuConverter final : public Converter {
 public:
  explicit IcuConverter(UConverter* opened) : icu_(opened) {
    const auto replace = [](const void* self, UConverterToUnicodeArgs* at, const char* bytes,
                            int length, UConverterCallbackReason reason, UErrorCode* problem) {
      if (reason <= UCNV_IRREGULAR) static_cast<const IcuConverter*>(self)->lossy_ = true;
      UCNV_TO_U_CALLBACK_SUBSTITUTE(nullptr, at, bytes, length, reason, problem);
    };
    ucnv_setToUCallBack(opened, replace, this, nullptr, nullptr, &status_);
    ucnv_setFromUCallBack(opened, UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status_);
  }

  void convert(std::string_view bytes, bool last, std::string& text) override {
    std::u16string units(2 * bytes.size() + 16, 0);
    char16_t* end = units.data();
    const char* next = bytes.data();
    ucnv_toUnicode(icu_.getAlias(), &end, end + units.size(), &next, next + bytes.size(), nullptr,
                   static_cast<UBool>(last), &status_);
    icu::UnicodeString(0, units.data(), static_cast<int>(end - units.data())).toUTF8String(text);
  }

  bool lossy() const override { return lossy_; }

  size_t skip_letter(std::string_view& bytes) override {
    const char* next = bytes.data();
    const UChar32 code = ucnv_getNextUChar(icu_.getAlias(), &next, next + bytes.size(), &status_);
    if (U_FAILURE(status_) != 0) throw Error("cannot read the text: {}", u_errorName(status_));
    bytes.remove_prefix(next - bytes.data());
    return U8_LENGTH(code);
  }

  std::string encode(std::string_view text, std::string& lacking) override {
    UErrorCode status = U_ZERO_ERROR;
    std::string bytes(4 * text.size() + 16, '\0');
    const int size =
        icu::UnicodeString::fromUTF8({text.data(), static_cast<int>(text.size())})
            .extract(bytes.data(), static_cast<int>(bytes.size()), icu_.getAlias(), status);
    if (U_FAILURE(status) == 0) return bytes.substr(0, size);
    std::array<char16_t, 4> units{};
    auto count = static_cast<int8_t>(units.size());
    status = U_ZERO_ERROR;
    ucnv_getInvalidUChars(icu_.getAlias(), units.data(), &count, &status);
    icu::UnicodeString(units.data(), count).toUTF8String(lacking);
    return "";
  }

 private:
  UErrorCode status_ = U_ZERO_ERROR;
  mutable bool lossy_ = false;
  icu::LocalUConverterPointer icu_;
};

}  // namespace

std::unique_ptr<Converter> open_converter(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  UConverter* opened = ucnv_open(name.c_str(), &status);
  return opened != nullptr ? std::make_unique<IcuConverter>(opened) : nullptr;
}

std::string detected_encoding(std::string_view bytes) {
  constexpr int kNoEvidence = 10;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int>(bytes.size()), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  if (match == nullptr || ucsdet_getConfidence(match, &status) <= kNoEvidence) return "";
  return ucsdet_getName(match, &status);
}

Letter letter_of(int32_t code) {
  const auto is = [code](UProperty property) { return u_hasBinaryProperty(code, property) != 0; };
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString typed(code);
  const icu::UnicodeString plain =
      icu::Normalizer2::getNFKCInstance(status)->normalize(typed, status);
  std::string plainer;
  if (plain != typed) plain.toUTF8String(plainer);
  return {.dash = is(UCHAR_DASH),
          .space = is(UCHAR_WHITE_SPACE),
          .invisible = is(UCHAR_DEFAULT_IGNORABLE_CODE_POINT),
          .quote = is(UCHAR_QUOTATION_MARK),
          .raised = u_getIntPropertyValue(code, UCHAR_DECOMPOSITION_TYPE) == U_DT_SUPER,
          .plainer = plainer};
}

}  // namespace kingmaker
