#include "io/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <numeric>
#include <sstream>
#include <utility>

#include "io/error.hpp"

namespace kingmaker {
namespace {

std::optional<double> unit_seconds(std::string_view unit) {
  if (unit == "ms") return 0.001;
  if (unit == "s" || unit == "sec") return 1;
  if (unit == "m" || unit == "min") return 60;
  if (unit == "h") return 3600;
  if (unit == "d") return 86400;
  return std::nullopt;
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::accumulate(text.begin(), text.end(), 0, std::bit_or<>()) >> 7 == 0;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (true) {
    const size_t end = text.find(separator);
    pieces.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> found;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    const size_t length = std::find_if(text.begin(), text.end(), is_space) - text.begin();
    found.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return found;
}

std::vector<std::string> split_command(std::string_view command) {
  std::vector<std::string> arguments;
  char quote = 0;
  bool in_word = false;
  for (const char c : command) {
    if (quote == 0 && is_space(c)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) arguments.emplace_back();
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      arguments.back() += c;
    }
  }
  if (quote != 0 || arguments.empty())
    throw UsageError("'{}' is not a whole command", excerpt(command));
  return arguments;
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  return fmt::format("{}", fmt::join(items, separator));
}

std::string excerpt(std::string_view text) {
  size_t length = std::min<size_t>(text.size(), 80);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  for (char& c : shown) {
    if (static_cast<unsigned char>(c) < ' ' || c == '\x7f') c = is_space(c) ? ' ' : '?';
  }
  return length < text.size() ? shown + "..." : shown;
}

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column < row.size(); ++column) {
      const size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

std::string nearest(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string typed = lowercase(word.substr(0, 80));
  const auto best = std::ranges::min_element(
      candidates, {}, [&](const std::string& known) { return edit_distance(typed, known); });
  return best == candidates.end() ? "" : *best;
}

std::optional<int64_t> to_integer(std::string_view text) {
  text = trim(text);
  int64_t number = 0;
  const char* last = text.data() + text.size();
  const auto [end, problem] = std::from_chars(text.data(), last, number);
  if (problem != std::errc() || end != last) return std::nullopt;
  return number;
}

/// Not by from_chars, which Emscripten has only for integers.
std::optional<double> to_real(std::string_view text) {
  std::istringstream stream{std::string(trim(text))};
  stream.imbue(std::locale::classic());
  double number = 0;
  if (stream.peek() == '+' || !(stream >> number) || !stream.eof() || !std::isfinite(number))
    return std::nullopt;
  return number;
}

int64_t integer_between(std::string_view what, std::string_view text, int64_t low, int64_t high) {
  const auto number = to_integer(text);
  if (!number || *number < low || *number > high) {
    throw UsageError("{} must be a whole number from {} to {}, not '{}'", what, low, high,
                     excerpt(text));
  }
  return *number;
}

double parse_duration(std::string_view text) {
  constexpr double kYear = 365 * 86400.0;
  const std::string lower = lowercase(trim(text));
  std::optional<double> total = to_real(lower);
  if (!total && !lower.empty()) {
    total = 0;
    for (auto next = lower.begin(); total && next != lower.end();) {
      const auto unit = std::find_if(next, lower.end(), is_letter);
      const auto end = std::find_if_not(unit, lower.end(), is_letter);
      const auto amount = to_real(std::string_view(next, unit));
      const auto scale = unit_seconds(std::string_view(unit, end));
      total =
          amount && scale && *amount >= 0 ? std::optional(*total + *amount * *scale) : std::nullopt;
      next = end;
    }
  }
  if (!total || *total < 0 || *total > kYear) {
    throw UsageError("'{}' is not a duration of up to a year, such as 10ms, 30s, 5m or 1h30m",
                     excerpt(text));
  }
  return *total;
}

std::string duration_text(double seconds) {
  if (seconds > 0 && std::fmod(seconds, 3600) == 0) return fmt::format("{}h", seconds / 3600);
  if (seconds > 0 && std::fmod(seconds, 60) == 0) return fmt::format("{}m", seconds / 60);
  return fmt::format("{:.9g}s", seconds);
}

std::map<std::string, std::string> parse_options(std::string_view text) {
  std::map<std::string, std::string> options;
  for (const std::string_view item : split(text, ',')) {
    if (item.empty()) continue;
    const size_t equals = item.find('=');
    if (equals == std::string_view::npos || equals + 1 == item.size()) {
      throw UsageError("expected key=value, not '{}'", excerpt(item));
    }
    const std::string key(trim(item.substr(0, equals)));
    if (!options.emplace(key, trim(item.substr(equals + 1))).second) {
      throw UsageError("'{}' is given twice", excerpt(key));
    }
  }
  return options;
}

std::string options_text(const std::map<std::string, std::string>& options) {
  std::vector<std::string> items;
  items.reserve(options.size());
  for (const auto& [key, value] : options) items.push_back(fmt::format("{}={}", key, value));
  return join(items, ",");
}

void require_known_keys(std::string_view owner, const std::map<std::string, std::string>& options,
                        const std::vector<std::string>& known) {
  for (const auto& option : options) {
    if (std::ranges::find(known, option.first) != known.end()) continue;
    throw UsageError("{} has no option '{}'; it takes {}", owner, excerpt(option.first),
                     known.empty() ? "none" : join(known, ", "));
  }
}

}  // namespace kingmaker
