// Reading what people type: words, numbers, durations and lists of options.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kingmaker {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

bool is_ascii(std::string_view text);
std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
/// The trimmed pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);
std::vector<std::string_view> words(std::string_view text);
/// Cuts a command at spaces, except inside quotes. Nothing else is special: there is no shell.
std::vector<std::string> split_command(std::string_view command);
std::string join(const std::vector<std::string>& items, std::string_view separator);

/// Foreign text made safe for a one-line message: shortened, with control characters replaced.
std::string excerpt(std::string_view text);

/// The fewest bytes to add, drop or replace.
size_t edit_distance(std::string_view from, std::string_view to);
/// The candidate with the least edit distance from `word`.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

std::optional<int64_t> to_integer(std::string_view text);
/// Finite numbers only.
std::optional<double> to_real(std::string_view text);

/// Throws a UsageError that names `what` unless `text` is a whole number within the bounds.
int64_t integer_between(std::string_view what, std::string_view text, int64_t low, int64_t high);

/// The seconds in "10ms", "1.5s", "5m", "1h30m" or a bare number of seconds. Throws UsageError.
double parse_duration(std::string_view text);
/// The shortest text that parse_duration reads back as `seconds`.
std::string duration_text(double seconds);

/// Reads "key=value,key=value". Throws UsageError on a repeated key or a missing value.
std::map<std::string, std::string> parse_options(std::string_view text);
std::string options_text(const std::map<std::string, std::string>& options);

/// Throws a UsageError if `options` has a key outside `known`.
void require_known_keys(std::string_view owner, const std::map<std::string, std::string>& options,
                        const std::vector<std::string>& known);

}  // namespace kingmaker
