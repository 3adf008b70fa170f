#include "app/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <mutex>

namespace kingmaker {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<std::time_t> interrupted_at = 0;
std::atomic<bool> line_is_live = false;
bool as_events = false;

/// One key press can arrive twice, from the terminal and from a wrapper such as timeout.
void on_signal(int signal) {
  if (!interrupted.exchange(true)) {
    interrupted_at = std::time(nullptr);
  } else if (signal == SIGINT && std::time(nullptr) > interrupted_at + 1) {
    ::_exit(128 + signal);
  }
}

bool on_terminal() { return !as_events && ::isatty(STDERR_FILENO) != 0; }

/// A closed terminal must not keep a run from saving, so failures here are ignored.
void emit(std::string_view text) {
  const std::string whole = (line_is_live.exchange(false) ? "\r\x1b[K" : "") + std::string(text);
  std::fputs(whole.c_str(), stderr);
}

void emit_event(const char* kind, const Json& content) {
  std::fputs(json_line({{kind, content}}).c_str(), stdout);
  std::fflush(stdout);
}

void emit_message(const char* kind, std::string_view lead, std::string_view message) {
  as_events ? emit_event(kind, message) : emit(fmt::format("{}{}\n", lead, message));
}

}  // namespace

void print_error(std::string_view message) { emit_message("error", "error: ", message); }

void print_warning(std::string_view message) { emit_message("warning", "warning: ", message); }

void print_note(std::string_view message) { emit_message("note", "", message); }

void print_json(const Json& result) {
  as_events ? emit_event("result", result) : fmt::print("{}", json_line(result));
}

void print_json_progress(const Json& progress) {
  as_events ? emit_event("progress", progress) : emit(json_line(progress));
}

void print_as_events() { as_events = true; }

const Notices& console() {
  static const Notices notices{print_warning, print_note, [](const std::string& text) {
                                 static std::mutex mutex;
                                 static ProgressLine line;
                                 const std::scoped_lock lock(mutex);
                                 text.empty() ? emit("") : line.show(text);
                               }};
  return notices;
}

const std::atomic<bool>& interruption() {
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  struct sigaction on_hangup {};
  ::sigaction(SIGHUP, nullptr, &on_hangup);
  if (on_hangup.sa_handler != SIG_IGN) ::sigaction(SIGHUP, &action, nullptr);  // respects nohup
  return interrupted;
}

ProgressLine::~ProgressLine() { emit(""); }

bool ProgressLine::due() const {
  static const bool live = on_terminal();
  return since_shown_.seconds() >= (live ? 0.1 : interval_);
}

void ProgressLine::show(std::string_view text) {
  if (!due()) return;
  if (!on_terminal()) return keep(text);
  winsize window{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0)
    text = text.substr(0, window.ws_col - 1);
  emit(text);
  line_is_live = true;
  since_shown_ = {};
}

void ProgressLine::keep(std::string_view text) {
  print_note(text);
  since_shown_ = {};
}

std::string clock_text(double seconds) {
  const auto whole = std::lround(std::max(seconds, 0.0));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string count_text(double count) {
  if (count < 999.5) return fmt::format("{:.0f}", count);
  if (count < 999.5e3) return fmt::format("{:.3g}k", count / 1e3);
  return count < 999.5e6 ? fmt::format("{:.3g}M", count / 1e6)
                         : fmt::format("{:.3g}G", count / 1e9);
}

std::string share_text(const Estimate& share) {
  return fmt::format("{:.1f}% ({:.1f}% to {:.1f}%)", 100 * share.mean, 100 * share.low,
                     100 * share.high);
}

std::string elo_text(const Estimate& elo) {
  const bool no_floor = elo.low <= -kEloLimit;
  const bool no_ceiling = elo.high >= kEloLimit;
  if (no_floor && no_ceiling) return "unknown from so few games";
  if (no_ceiling) return fmt::format("at least {:+.0f}", elo.low);
  if (no_floor) return fmt::format("at most {:+.0f}", elo.high);
  return fmt::format("{:+.0f} ({:+.0f} to {:+.0f})", elo.mean, elo.low, elo.high);
}

std::string shell_word(const std::string& text) {
  if (text.find_first_of(" \t\n\"'`\\!#$&()*;<>?[]{}|~") == std::string::npos) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return word + "'";
}

}  // namespace kingmaker
