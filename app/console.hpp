// What the program says, and Ctrl-C. Results go to standard output, and all else to standard error.
#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "io/error.hpp"
#include "io/json.hpp"
#include "io/stopwatch.hpp"
#include "stats/statistics.hpp"

namespace kingmaker {

void print_error(std::string_view message);
void print_warning(std::string_view message);
void print_note(std::string_view message);
void print_json(const Json& result);
void print_json_progress(const Json& progress);

/// From now on each of those is a line of standard output, for the Python package: an object whose
/// one key is "error", "warning", "note", "result" or "progress".
void print_as_events();

/// Prints what the libraries have to say.
const Notices& console();

/// From the first call on, Ctrl-C, SIGTERM and a closed terminal raise this flag and do not end
/// the process. A second Ctrl-C, a second or more later, does.
const std::atomic<bool>& interruption();

/// One line that rewrites itself on a terminal. Elsewhere it is a plain line now and then.
class ProgressLine {
 public:
  explicit ProgressLine(double seconds_between_plain_lines = 5)
      : interval_(seconds_between_plain_lines) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// Whether show() would print, for callers whose text is costly to make.
  bool due() const;
  void show(std::string_view text);
  /// Prints a line that stays.
  void keep(std::string_view text);

 private:
  double interval_;
  Stopwatch since_shown_;
};

/// "4:05" or "1:02:03"
std::string clock_text(double seconds);
/// "987", "12.3k", "4.56M"
std::string count_text(double count);
/// "61.5% (56.2% to 66.8%)"
std::string share_text(const Estimate& share);
/// "+81 (+43 to +122)", or "at least +300" after a clean sweep.
std::string elo_text(const Estimate& elo);

/// Quoted if need be, for a command that the user is to type.
std::string shell_word(const std::string& text);

}  // namespace kingmaker
