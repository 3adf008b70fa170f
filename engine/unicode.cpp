#include "engine/unicode.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>

namespace kingmaker {
namespace {

constexpr char32_t kReplacement = 0xfffd;
/// Windows-1252 from 0x80 to 0x9f. Above that it agrees with Unicode.
constexpr std::u32string_view kWindowsBlock =
    U"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
static_assert(kWindowsBlock.size() == 32);

constexpr bool is_surrogate(char32_t code) { return code >= 0xd800 && code < 0xe000; }

}  // namespace

void TextDecoder::decode(std::string_view bytes, bool last, std::string& text) {
  constexpr size_t kLongestCharacter = 4;
  pending_ += bytes;
  if (pending_.size() < kLongestCharacter && !last) return;
  if (scheme_ == Scheme::kUnknown) detect_scheme();
  const size_t end = last ? pending_.size() : pending_.size() - kLongestCharacter + 1;
  size_t at = 0;
  while (at < end) {
    char32_t code = 0;
    at += scheme_ == Scheme::kBytes ? read_bytes(at, code) : read_units(at, code);
    emit(code, text);
  }
  pending_.erase(0, at);
}

void TextDecoder::detect_scheme() {
  scheme_ = Scheme::kBytes;
  if (pending_.size() < 2) return;
  if (pending_.starts_with("\xff\xfe") || (pending_[0] != 0 && pending_[1] == 0)) {
    scheme_ = Scheme::kLittleEndian;
  } else if (pending_.starts_with("\xfe\xff") || (pending_[0] == 0 && pending_[1] != 0)) {
    scheme_ = Scheme::kBigEndian;
  }
}

size_t TextDecoder::read_bytes(size_t at, char32_t& code) const {
  const auto lead = static_cast<uint8_t>(pending_[at]);
  code = lead;
  if (lead < 0x80) return 1;
  const size_t length = std::countl_one(lead);
  if (length >= 2 && length <= 4 && at + length <= pending_.size()) {
    constexpr std::array<char32_t, 5> kLeast{0, 0, 0x80, 0x800, 0x10000};
    char32_t joined = lead & (0x7f >> length);
    size_t used = 1;
    for (; used < length && (pending_[at + used] & 0xc0) == 0x80; ++used) {
      joined = joined << 6 | (pending_[at + used] & 0x3f);
    }
    if (used == length && joined >= kLeast[length] && joined <= 0x10ffff && !is_surrogate(joined)) {
      code = joined;
      return length;
    }
  }
  if (lead < 0xa0) code = kWindowsBlock[lead - 0x80];
  return 1;
}

size_t TextDecoder::read_units(size_t at, char32_t& code) const {
  const auto unit = [&](size_t from) -> char32_t {
    if (from + 2 > pending_.size()) return kReplacement;
    const size_t high = scheme_ == Scheme::kLittleEndian ? 1 : 0;
    return static_cast<uint8_t>(pending_[from + high]) << 8 |
           static_cast<uint8_t>(pending_[from + 1 - high]);
  };
  code = unit(at);
  if ((code & 0xfc00) == 0xd800 && (unit(at + 2) & 0xfc00) == 0xdc00) {
    code = 0x10000 + ((code & 0x3ff) << 10) + (unit(at + 2) & 0x3ff);
    return 4;
  }
  if (is_surrogate(code)) code = kReplacement;
  return 2;
}

void TextDecoder::emit(char32_t code, std::string& text) {
  constexpr char32_t kEndOfFileMark = 0x1a;
  const bool after_return = std::exchange(after_return_, code == '\r');
  if ((code == '\n' && after_return) || code == 0xfeff || code == kEndOfFileMark) return;
  if (code == '\r') code = '\n';
  if (code == 0xa0) code = ' ';
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int trailing = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  text += static_cast<char>((0xff80 >> trailing) | code >> (6 * trailing));
  for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
    text += static_cast<char>(0x80 | ((code >> shift) & 0x3f));
  }
}

std::string to_utf8(std::string_view bytes) {
  std::string text;
  TextDecoder().decode(bytes, true, text);
  return text;
}

}  // namespace kingmaker
