#pragma once

#include <histedit.h>

#include <cwchar>
#include <functional>
#include <optional>
#include <string>

#include "io/line_reader.hpp"

namespace kingmaker {

/// Asks for lines on standard input. On a terminal they can be edited, and earlier ones recalled.
class Prompt {
 public:
  static constexpr size_t kMaxBytes = 4096;

  struct Question {
    /// A terminal shows it anew whenever it changes. It must not grow.
    std::function<std::string()> label;
    std::function<bool()> withdrawn;
  };

  Prompt();
  Prompt(const Prompt&) = delete;
  Prompt& operator=(const Prompt&) = delete;
  ~Prompt();

  /// Nothing at the end of the input, or once the question is withdrawn. Throws for too long a
  /// line.
  std::optional<std::string> ask(const Question& question);

 private:
  std::optional<std::string> read_plain();
  std::optional<std::string> read_edited();
  /// Returns false if there will be none.
  bool await_key(wchar_t& key);
  void renew_label();

  LineReader plain_;
  EditLine* editor_ = nullptr;
  History* earlier_ = nullptr;
  const Question* question_ = nullptr;
  std::string label_;
  std::mbstate_t partial_{};
};

}  // namespace kingmaker
