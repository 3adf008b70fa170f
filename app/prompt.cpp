#include "app/prompt.hpp"

#include <poll.h>
#include <unistd.h>

#include <clocale>
#include <cstdio>

#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

constexpr int kTickMilliseconds = 50;

Prompt& owner_of(EditLine* editor) {
  void* owner = nullptr;
  el_get(editor, EL_CLIENTDATA, &owner);
  return *static_cast<Prompt*>(owner);
}

}  // namespace

Prompt::Prompt() : plain_(STDIN_FILENO, kMaxBytes) {
  if (::isatty(STDIN_FILENO) == 0 || ::isatty(STDOUT_FILENO) == 0) return;
  std::setlocale(LC_CTYPE, "");
  editor_ = el_init("kingmaker", stdin, stdout, stderr);
  earlier_ = history_init();
  HistEvent event;
  history(earlier_, &event, H_SETSIZE, 200);
  el_set(editor_, EL_CLIENTDATA, this);
  el_set(editor_, EL_EDITOR, "emacs");
  el_set(editor_, EL_SIGNAL, 1);
  el_set(editor_, EL_HIST, history, earlier_);
  el_set(editor_, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(editor_, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
  el_set(
      editor_, EL_PROMPT, +[](EditLine* editor) { return owner_of(editor).label_.data(); });
  el_set(
      editor_, EL_GETCFN,
      +[](EditLine* editor, wchar_t* key) { return owner_of(editor).await_key(*key) ? 1 : -1; });
}

Prompt::~Prompt() {
  if (editor_ == nullptr) return;
  el_end(editor_);
  history_end(earlier_);
}

std::optional<std::string> Prompt::ask(const Question& question) {
  question_ = &question;
  label_ = question.label();
  std::fflush(stdout);
  std::optional<std::string> line = editor_ == nullptr ? read_plain() : read_edited();
  if (line && line->size() > kMaxBytes) throw Error("A line may have {} bytes.", kMaxBytes);
  return line;
}

std::optional<std::string> Prompt::read_plain() {
  using Status = LineReader::Status;
  fmt::print("{}", label_);
  std::fflush(stdout);
  std::string line;
  Status status = Status::kTimedOut;
  while ((status == Status::kTimedOut || status == Status::kInterrupted) && !question_->withdrawn())
    status = plain_.read(line, kTickMilliseconds / 1e3);
  if (status != Status::kLine || ::isatty(STDIN_FILENO) == 0) fmt::print("{}\n", excerpt(line));
  if (status == Status::kTooLong) return std::string(kMaxBytes + 1, ' ');
  return status == Status::kLine ? std::optional(line) : std::nullopt;
}

std::optional<std::string> Prompt::read_edited() {
  int count = 0;
  const char* typed = el_gets(editor_, &count);
  if (typed == nullptr || question_->withdrawn()) {
    fmt::print("\n");
    return std::nullopt;
  }
  const std::string line(trim(typed));
  HistEvent event;
  if (!line.empty()) history(earlier_, &event, H_ENTER, line.c_str());
  return line;
}

bool Prompt::await_key(wchar_t& key) {
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; !question_->withdrawn(); renew_label()) {
    if (::poll(&input, 1, kTickMilliseconds) <= 0) continue;
    char byte = 0;
    if (::read(STDIN_FILENO, &byte, 1) != 1) return false;
    // It keeps the first bytes of a character, and fails for those that are none.
    const size_t length = std::mbrtowc(&key, &byte, 1, &partial_);
    if (length <= 1) return true;
    if (length == static_cast<size_t>(-1)) partial_ = {};
  }
  return false;
}

void Prompt::renew_label() {
  const std::string now = fmt::format("{:<{}}", question_->label(), label_.size());
  if (now == label_) return;
  label_ = now;
  // The cursor is saved, and put back. A line that has wrapped has its label on another row.
  const LineInfo* line = el_line(editor_);
  int columns = 0;
  el_get(editor_, EL_GETTC, "co", &columns, nullptr);
  if (std::ssize(label_) + (line->cursor - line->buffer) >= columns) return;
  fmt::print(
      "\x1b"
      "7\r{}\x1b"
      "8",
      label_);
  std::fflush(stdout);
}

}  // namespace kingmaker
