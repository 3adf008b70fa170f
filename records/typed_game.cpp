#include "records/typed_game.hpp"

#include "engine/catalog.hpp"
#include "engine/typed_moves.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker {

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
