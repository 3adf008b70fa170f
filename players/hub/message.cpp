#include "players/hub/message.hpp"

#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {

HubMessage HubMessage::parse(std::string_view line) {
  const auto take_until = [&](std::string_view stops) {
    const std::string_view taken = line.substr(0, line.find_first_of(stops));
    line.remove_prefix(taken.size());
    return std::string(taken);
  };
  const auto skip = [&](char c) {
    const bool there = line.starts_with(c);
    if (there) line.remove_prefix(1);
    return there;
  };
  line = trim(line);
  HubMessage message{take_until(" \t"), {}};
  for (line = trim(line); !line.empty(); line = trim(line)) {
    std::string& value = message.fields[take_until(" \t=")];
    line = trim(line);
    if (!skip('=')) continue;
    line = trim(line);
    value = take_until(skip('"') ? "\"" : " \t");
    skip('"');
  }
  return message;
}

std::optional<double> HubMessage::number(const std::string& key) const {
  if (!has(key)) return std::nullopt;
  const auto value = to_real(text(key));
  if (!value) throw Error("{} must be a number, not '{}'", key, excerpt(text(key)));
  return value;
}

std::string hub_quoted(std::string_view value) {
  std::string safe(value);
  std::ranges::replace(safe, '"', '\'');
  std::ranges::replace(safe, '=', ':');
  std::ranges::replace(safe, '\n', ' ');
  return '"' + safe + '"';
}

}  // namespace kingmaker
