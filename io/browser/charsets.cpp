// ICU would be larger than all the rest, so the C library converts, and the page knows Unicode.
#include "io/charsets.hpp"

#include <iconv.h>
#include <array>
#include <cerrno>

#include "io/browser/page.hpp"
#include "io/json.hpp"

namespace kingmaker {
namespace {

constexpr std::string_view kReplacement = "\ufffd";

/// Converts from the front of `from`, for at most `room` bytes more in `to`. Returns 0 if nothing
/// is left, and else why it stopped, as an errno.
int pour(iconv_t way, std::string_view& from, std::string& to, size_t room) {
  std::array<char, 4096> block;
  char* in = const_cast<char*>(from.data());
  char* out = block.data();
  size_t left = from.size();
  room = std::min(room, block.size());
  const size_t replaced = ::iconv(way, &in, &left, &out, &room);
  const int problem = replaced == SIZE_MAX ? errno : replaced > 0 ? EILSEQ : 0;
  from.remove_prefix(from.size() - left);
  to.append(block.data(), out);
  return problem;
}

class Iconv final : public Converter {
 public:
  explicit Iconv(const std::string& name)
      : reading_(::iconv_open("UTF-8", name.c_str())),
        writing_(::iconv_open(name.c_str(), "UTF-8")),
        unit_(name.starts_with("utf16") ? 2 : 1) {}
  Iconv(const Iconv&) = delete;
  Iconv& operator=(const Iconv&) = delete;
  ~Iconv() override {
    for (iconv_t way : {reading_, writing_}) {
      if (is_open(way)) ::iconv_close(way);
    }
  }

  bool known() const { return is_open(reading_) && is_open(writing_); }

  void convert(std::string_view bytes, bool last, std::string& text) override {
    held_ += bytes;
    std::string_view rest = held_;
    while (!rest.empty()) {
      const int problem = pour(reading_, rest, text, SIZE_MAX);
      if (problem == EINVAL && !last) break;
      if (problem != EINVAL && problem != EILSEQ) continue;
      rest.remove_prefix(std::min(unit_, rest.size()));
      text += kReplacement;
      lossy_ = true;
    }
    held_ = std::string(rest);
  }

  bool lossy() const override { return lossy_; }

  size_t skip_letter(std::string_view& bytes) override {
    std::string letter;
    if (pour_letter(reading_, bytes, letter)) return letter.size();
    bytes.remove_prefix(std::min(unit_, bytes.size()));
    return kReplacement.size();
  }

  std::string encode(std::string_view text, std::string& lacking) override {
    std::string bytes;
    while (!text.empty() && lacking.empty()) {
      const size_t length = std::max(std::countl_one(static_cast<uint8_t>(text[0])), 1);
      std::string_view letter = text.substr(0, length);
      if (pour(writing_, letter, bytes, SIZE_MAX) != 0) lacking = text.substr(0, length);
      text.remove_prefix(std::min(length, text.size()));
    }
    return bytes;
  }

 private:
  static bool is_open(iconv_t way) { return reinterpret_cast<intptr_t>(way) != -1; }

  static bool pour_letter(iconv_t way, std::string_view& from, std::string& letter) {
    for (size_t room = 1; room <= 4 && letter.empty(); ++room) pour(way, from, letter, room);
    return !letter.empty();
  }

  iconv_t reading_;
  iconv_t writing_;
  size_t unit_;
  std::string held_;  // the start of a letter
  bool lossy_ = false;
};

}  // namespace

std::unique_ptr<Converter> open_converter(const std::string& name) {
  const std::string bare = bare_name(name);
  auto converter = std::make_unique<Iconv>(bare.starts_with("ibm") ? "cp" + bare.substr(3) : bare);
  return !bare.empty() && converter->known() ? std::move(converter) : nullptr;
}

std::string detected_encoding(std::string_view bytes) { return ask_page("encoding", bytes); }

Letter letter_of(int32_t code) {
  const Json said = Json::parse(ask_page("letter", std::to_string(code)));
  return {said["dash"],  said["space"],  said["invisible"],
          said["quote"], said["raised"], said["plainer"]};
}

}  // namespace kingmaker
