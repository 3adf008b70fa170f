#include "records/pdn/record.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/board.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"

namespace kingmaker {
namespace {

bool same_name(std::string_view a, std::string_view b) {
  return a.size() == b.size() && lowercase(a) == lowercase(b);
}

}  // namespace

std::string_view GameRecord::tag(std::string_view name) const {
  const auto found = std::find_if(tags.rbegin(), tags.rend(),
                                  [&](const auto& tag) { return same_name(tag.first, name); });
  return found == tags.rend() ? std::string_view() : found->second;
}

void GameRecord::set_tag(std::string_view name, std::string value) {
  const auto found = std::find_if(tags.rbegin(), tags.rend(),
                                  [&](const auto& tag) { return same_name(tag.first, name); });
  if (found == tags.rend()) {
    tags.emplace_back(name, std::move(value));
  } else {
    found->second = std::move(value);
  }
}

std::string GameRecord::result() const {
  // The standard's formats only share out the points of a draw by who stood better.
  const std::string format = lowercase(tag("ResultFormat"));
  if ((format == "plus draw" || format == "delfts" || format == "goes") && is_score(tag("Result")))
    return "1/2-1/2";
  const std::string tagged = parse_result(tag("Result")).value_or("*");
  return tagged == "*" && !ending.empty() ? ending : tagged;
}

bool GameRecord::is_finished() const { return result() != "*" || is_score(tag("Result")); }

bool is_tag_letter(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-'; }

std::string standard_tag_name(std::string_view name) {
  std::string standard = (!name.empty() && is_letter(name[0]) ? "" : "X") + std::string(name);
  if (standard[0] >= 'a') standard[0] = static_cast<char>(standard[0] - 'a' + 'A');
  std::ranges::replace_if(
      standard, [](char c) { return c == '-' || !is_tag_letter(c); }, '_');
  return standard;
}

std::optional<std::string> parse_result(std::string_view text) {
  std::string compact = plainly_typed(text);
  std::erase_if(compact, is_space);
  std::ranges::replace(compact, ':', '-');
  std::ranges::replace(compact, ',', '.');
  if (compact == "*" || compact == "0-0") return compact;
  if (compact == "1/2-1/2" || compact == "1-1" || compact == "1/2" || compact == "0.5-0.5")
    return "1/2-1/2";
  if (compact == "2-0") return "1-0";
  if (compact == "0-2") return "0-1";
  if (compact.find_first_not_of("01-") != std::string::npos) return std::nullopt;
  const std::vector<std::string_view> figures = split(compact, '-');
  const bool one_winner = figures.size() >= 2 && std::ranges::count(figures, "1") == 1 &&
                          std::ranges::count(figures, "0") + 1 == std::ssize(figures);
  return one_winner ? std::optional(compact) : std::nullopt;
}

bool is_score(std::string_view text) {
  return std::ranges::count_if(text, is_digit) >= 2 &&
         text.find_first_of("-:") != std::string_view::npos &&
         text.find_first_not_of("0123456789-:+/., ") == std::string_view::npos &&
         !parse_result(text);
}

Outcome recorded_outcome(const GameRecord& record, int seats) {
  const std::string result = record.result();
  for (int seat = 0; seat <= seats; ++seat) {
    const Outcome outcome = seat < seats ? Outcome::win_for(seat) : Outcome::draw();
    if (result == result_text(outcome, seats)) return outcome;
  }
  return {};
}

void tag_game(GameRecord& record, const GameInfo& game) {
  if (game.pdn_game_type != 0)
    return record.set_tag("GameType", std::to_string(game.pdn_game_type) + game.pdn_notation);
  record.set_tag("Game", game.name);
  if (!game.options.empty()) record.set_tag("Rules", options_text(game.options));
}

std::string describe_fault(const GameRecord& record) {
  return record.fault ? describe_fault(record, *record.fault) : "";
}

std::string describe_fault(const GameRecord& record, const Fault& fault) {
  return fmt::format("game {}, line {}: {}", record.number, fault.line, fault.cause);
}

}  // namespace kingmaker
