#include "records/pdn/record.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <mutex>

#include "engine/board.hpp"
#include "engine/catalog.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"

namespace kingmaker {
namespace {

bool same_name(std::string_view a, std::string_view b) {
  return a.size() == b.size() && lowercase(a) == lowercase(b);
}

/// Lidraughts has a number of its own for a game on the large board from a set-up position.
constexpr int kFromPosition = 99;
constexpr int kInternational = 20;

int64_t number_of_type(std::string_view tag) {
  const int64_t number = to_integer(split(tag, ',')[0]).value_or(0);
  return number == kFromPosition ? kInternational : number;
}

/// Null if no game has the number.
SharedRules game_with_number(int64_t number) {
  static std::mutex mutex;
  static std::map<int64_t, SharedRules> found;
  static size_t games_seen = 0;  // a plugin may add one at any time
  const std::scoped_lock lock(mutex);
  for (const std::vector<std::string> names = game_names(); games_seen < names.size();) {
    const SharedRules rules = make_rules(names[games_seen++]);
    found.emplace(rules->info().pdn.game_type, rules);
  }
  return number != 0 && found.contains(number) ? found.at(number) : nullptr;
}

const std::map<int64_t, std::string_view> kForeignGames{
    {24, "Spanish"}, {27, "Canadian"}, {28, "Portuguese"}, {29, "Czech"},
    {30, "Turkish"}, {31, "Thai"},     {40, "Frisian"},    {41, "Spantsiretti"}};

std::string foreign_game(int64_t number) {
  const auto found = kForeignGames.find(number);
  return found == kForeignGames.end() ? "another game" : fmt::format("{} draughts", found->second);
}

/// The numbers of the squares in a position that only the large board has.
int64_t large_squares_in(std::string fen) {
  std::ranges::replace_if(
      fen, [](char c) { return !is_digit(c) && c != 'H' && c != 'F' && c != 'C'; }, ' ');
  return std::ranges::count_if(words(fen), [](std::string_view word) {
    const int64_t square = to_integer(word).value_or(0);
    return square > 32 && square <= 50;
  });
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
  if (game.pdn.game_type != 0)
    return record.set_tag("GameType", std::to_string(game.pdn.game_type) + game.pdn.notation);
  record.set_tag("Game", game.name);
  if (!game.options.empty()) record.set_tag("Rules", options_text(game.options));
}

std::string describe_fault(const GameRecord& record) {
  return record.fault ? describe_fault(record, *record.fault) : "";
}

std::string describe_fault(const GameRecord& record, const Fault& fault) {
  return fmt::format("game {}, line {}: {}", record.number, fault.line, fault.cause);
}

SharedRules rules_of_game_type(std::string_view tag, const SharedRules& likeliest) {
  const int64_t number = number_of_type(tag);
  const bool likely = number != 0 && likeliest->info().pdn.game_type == number;
  const SharedRules rules = likely ? likeliest : game_with_number(number);
  if (!rules) {
    throw Error("GameType {} is {}, which is none of the games here", excerpt(tag),
                foreign_game(number));
  }
  std::vector<std::string_view> fields = split(tag, ',');
  fields.resize(5);
  const Grid& grid = rules->info().encoding.grid;
  if (grid.rows > 0 && (to_integer(fields[2]).value_or(grid.columns) != grid.columns ||
                        to_integer(fields[3]).value_or(grid.rows) != grid.rows)) {
    throw Error("GameType {} has another board than the {} x {} of {}", excerpt(tag), grid.columns,
                grid.rows, rules->info().name);
  }
  const SharedRules written =
      rules->as_written({lowercase(fields[1]) == "w", lowercase(fields[4])});
  return written ? written : rules;
}

SharedRules rules_of_variant(std::string_view tag) {
  const std::string text = lowercase(tag);
  SharedRules named;
  // The last name counts, as in "American Pool".
  for (const std::string_view word : words(text)) {
    const auto is_word = [&](const auto& game) { return lowercase(game.second) == word; };
    if (std::ranges::any_of(kForeignGames, is_word) || word.starts_with("frysk") ||
        word == "antidraughts" || word == "breakthrough")
      throw Error("the Variant {} is none of the games here", excerpt(tag));
    // Every program has its own standard.
    if (word == "standard" || word == "normal") continue;
    for (const std::string& game : game_names()) {
      const SharedRules rules = make_rules(game);
      const HubDialect* dialect = rules->hub_dialect();
      if (dialect != nullptr && std::ranges::count(dialect->variant_names(), word) > 0)
        named = rules;
    }
  }
  return named;
}

std::string standard_game_type(std::string_view tag) {
  return to_integer(tag) == kFromPosition ? std::to_string(kInternational) : std::string(tag);
}

std::string in_own_tokens(const std::string& result, const GameRecord& record) {
  const std::string_view tag = record.tag("GameType");
  const SharedRules rules = tag.empty() ? nullptr : game_with_number(number_of_type(tag));
  if (!rules) return result;
  for (const Outcome outcome : {Outcome::win_for(0), Outcome::win_for(1), Outcome::draw()}) {
    if (result == result_text(outcome, 2)) return result_text(outcome, rules->info());
  }
  return result;
}

std::string guess_game_type(const GameRecord& record, const GameInfo& read_as) {
  const auto unless_tried = [&](int number, const char* guess) {
    return read_as.pdn.game_type == number ? "" : guess;
  };
  if (!record.tag("Bianco").empty() || !record.tag("Nero").empty())
    return unless_tried(22, "Italian draughts");
  std::vector<int64_t> from_squares;
  size_t lettered = 0;
  for (const RecordItem& item : record.items) {
    // Bare words before the first move may be that move, mistyped.
    const bool bare = item.style == RecordItem::Style::kBare;
    if (bare && from_squares.empty() && std::ranges::any_of(item.text, is_digit)) return "";
    if (item.kind != RecordItem::Kind::kMove) continue;
    lettered += is_letter(item.text[0]) ? 1 : 0;
    from_squares.push_back(
        to_integer(item.text.substr(0, item.text.find_first_of("-x"))).value_or(0));
  }
  if (2 * lettered > from_squares.size()) {
    return read_as.name != default_game()
               ? ""
               : "a variant with lettered squares, such as Russian draughts";
  }
  const auto off_board = std::ranges::count_if(
      from_squares, [](int64_t square) { return square > 32 && square <= 50; });
  if (off_board + large_squares_in(std::string(record.tag("FEN"))) >= 2)
    return unless_tried(20, "international draughts, on 10 x 10 squares");
  if (read_as.seat_names[0] != "White" && record.tag("FEN").empty() && record.warnings.empty() &&
      !from_squares.empty() && from_squares[0] >= 21 && from_squares[0] <= 35) {
    return "a variant in which White moves first, such as Italian or international draughts";
  }
  return "";
}

}  // namespace kingmaker
