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

std::string typed_game_pdn(std::string_view text, const SharedRules& likeliest) {
  if (trim(text).empty()) throw Error("the text holds no moves");
  int furthest = -1;
  std::string cause;
  for (const SharedRules& rules : {likeliest, make_rules(default_game())}) {
    const auto board = rules->start();
    try {
      play_typed_game(text, *board);
    } catch (const Error& error) {
      if (board->plies() > furthest)
        cause = fmt::format("ply {}: {}", board->plies() + 1, error.what());
      furthest = std::max(furthest, board->plies());
      // A record may play on after a draw by rule.
      if (!board->outcome().finished() || board->move_count() == 0) continue;
    }
    GameRecord record;
    tag_game(record, rules->info());
    std::string pdn;
    for (const auto& [name, value] : record.tags) pdn += fmt::format("[{} \"{}\"] ", name, value);
    return pdn.append(text);
  }
  throw Error("{}", cause);
}

}  // namespace kingmaker
