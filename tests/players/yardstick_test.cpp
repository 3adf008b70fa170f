// These figures are those of each game's first release. Ratings and published matches rest on them,
// so a change to a search has to leave them as they are.
#include "arena/openings.hpp"
#include "io/compression.hpp"
#include "players/entrant.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

TEST(Yardsticks, ThePlayersWithoutANetworkAndTheOpeningsAreThoseOfTheFirstRelease) {
  std::string record;
  for (const std::string& game : game_names()) {
    const SharedRules rules = make_rules(game);
    for (const int count : {20, 150}) {
      uint32_t digest = 0;
      for (const Opening& opening : generate_openings(*rules, count))
        digest = checksum(opening.board(*rules)->fen(), digest);
      record += fmt::format("{}, {} openings: {:08x}\n", game, count, digest);
    }
    for (const char* text :
         {"greedy", "rollout,sims=30", "baseline,depth=3", "baseline,nodes=20000"}) {
      const Entrant entrant = make_entrant(PlayerSpec::parse(text), rules, {});
      const auto player = entrant.make();
      const auto board = rules->start();
      player->new_game(1);
      uint64_t nodes = 0;
      while (board->plies() < 80 && !board->outcome().finished()) {
        const Thought thought = player->think(*board, entrant.limits);
        nodes += thought.nodes;
        board->play(thought.move);
      }
      record += fmt::format("{}, {}: {} nodes to {}\n", game, text, nodes, board->fen());
    }
  }
  write_file(BUILD_DIR "/yardsticks.txt", record);
  EXPECT_EQ(record, contents(SOURCE_DIR "/tests/players/yardsticks.txt"));
}

}  // namespace
}  // namespace kingmaker
