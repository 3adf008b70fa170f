#include "records/typed_game.hpp"

#include <regex>

#include "engine/catalog.hpp"
#include "engine/random.hpp"
#include "engine/typed_moves.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"
#include "records/opening.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker {
namespace {

/// Each game with its usual options, and then with each other value that its menus offer for one.
std::vector<SharedRules> offered_variants() {
  std::vector<SharedRules> all;
  for (const std::string& name : game_names()) {
    const GameInfo usual = all.emplace_back(make_rules(name))->info();
    for (const auto& [key, values] : usual.menu.choices) {
      for (const auto& value : values) all.push_back(make_rules(name, {{key, value[0]}}));
    }
  }
  return all;
}

/// Without spaces or capitals, and with all figures alike.
std::string shape_of(std::string_view text) {
  std::string shape = lowercase(plainly_typed(text));
  std::erase_if(shape, is_space);
  std::ranges::replace_if(shape, is_digit, '0');
  return shape;
}

/// How many of the text's pairs of characters occur in no position of a random game.
size_t foreign_pairs(std::string_view text, const Rules& rules) {
  constexpr int kMostPlies = 100;
  std::string known;
  Random random;
  for (const auto board = rules.start(); board->move_count() > 0 && board->plies() < kMostPlies;
       board->play(board->random_move(random)))
    known += shape_of(board->fen()) + " ";
  const std::string shape = shape_of(text);
  size_t count = 0;
  for (size_t at = 1; at < shape.size(); ++at)
    count += known.find(shape.substr(at - 1, 2)) == std::string::npos ? 1 : 0;
  return count;
}

/// Whether a game would read the text without one of its numbers, which is then likelier to be a
/// slip of the finger than to mean another game.
bool is_one_slip_from(const std::string& text, const Rules& rules) {
  for (size_t end = 0, at = 0; (at = text.find_first_of("0123456789", end)) != std::string::npos;) {
    end = text.find_first_not_of("0123456789", at);
    if (is_position(rules, std::string(text).erase(at, end - at))) return true;
  }
  return false;
}

/// Without a label such as "FEN:", the brackets and quotes of a tag, and the line breaks of
/// wrapping. A line that has a space in it is taken for moves or prose, and stays a line.
std::string bare_position(std::string_view text) {
  static const std::regex labelled(R"re(\[?\s*(?:fen|position)\b[\s:=]*"?([^"\]]*)"?\s*\]?\.?)re",
                                   std::regex::icase);
  std::string fen(trim(text));
  if (std::smatch found; std::regex_match(fen, found, labelled)) fen = found.str(1);
  std::string joined;
  for (const std::string_view line : split(trim(fen), '\n')) {
    const bool goes_on = joined.ends_with(',') || joined.ends_with(':') ||
                         (joined.find(':') != std::string::npos && !line.empty() &&
                          line.find_first_of(" -x") == std::string_view::npos &&
                          (!is_letter(line[0]) || line.find(':') != 1));
    joined += (joined.empty() || goes_on ? "" : "\n") + std::string(line);
  }
  return joined;
}

}  // namespace

std::unique_ptr<Board> typed_position(std::string_view text, const SharedRules& chosen) {
  constexpr size_t kMostBytes = 1000;
  if (text.size() > kMostBytes) return nullptr;
  const std::string fen = bare_position(text);
  if (fen.empty() || fen.find_first_of("\n[{") != std::string::npos) return nullptr;
  const std::vector<SharedRules> games = chosen ? std::vector{chosen} : offered_variants();
  for (const SharedRules& rules : games) {
    if (!is_position(*rules, fen)) continue;
    return (rules == games[0] || is_one_slip_from(fen, *games[0]) ? games[0] : rules)->board(fen);
  }
  std::vector<size_t> foreign(games.size());
  std::ranges::transform(games, foreign.begin(),
                         [&](const SharedRules& rules) { return foreign_pairs(fen, *rules); });
  const auto least = std::ranges::min_element(foreign);
  const bool resembles = is_letter(fen[0]) && 3 * *least < shape_of(fen).size();
  return resembles ? games[least - foreign.begin()]->board(fen) : nullptr;
}

void play_typed_game(std::string_view text, Board& board) {
  const std::string plain = plainly_typed(text);
  std::vector<std::string_view> items = words(plain);
  if (!items.empty() && parse_result(items.back())) items.pop_back();
  const size_t length =
      items.empty() ? 0 : items.back().data() + items.back().size() - plain.data();
  play_typed_moves(plain.substr(0, length), board);
}

std::string typed_game_pdn(std::string_view text, const SharedRules& chosen) {
  if (trim(text).empty()) throw Error("the text holds no moves");
  std::vector<SharedRules> games{chosen ? chosen : make_rules(default_game())};
  for (const std::string& name : chosen ? std::vector<std::string>() : game_names()) {
    if (name != default_game()) games.push_back(make_rules(name));
  }
  int furthest = -1;
  std::string cause;
  std::vector<std::string> fitting;
  GameRecord record;
  for (const SharedRules& rules : games) {
    const auto board = rules->start();
    try {
      play_typed_game(text, *board);
    } catch (const Error& error) {
      if (board->plies() > furthest)
        cause = fmt::format("as {}, ply {}: {}", rules->info().label(), board->plies() + 1,
                            error.what());
      furthest = std::max(furthest, board->plies());
      // A record may play on after a draw by rule.
      if (!board->outcome().finished() || board->move_count() == 0) continue;
    }
    fitting.push_back(rules->info().name);
    tag_game(record, rules->info());
    // Lettered squares are seldom meant for a game that numbers them.
    if (rules == games[0] &&
        (chosen || std::ranges::none_of(text, [](char c) { return c >= 'a' && c <= 'h'; })))
      break;
  }
  if (fitting.empty()) throw Error("{}", cause);
  if (fitting.size() > 1)
    throw Error("the moves could be of {}; choose the game", join(fitting, " or "));
  std::string pdn;
  for (const auto& [name, value] : record.tags) pdn += fmt::format("[{} \"{}\"] ", name, value);
  return pdn.append(text);
}

}  // namespace kingmaker
