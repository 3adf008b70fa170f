// These figures are a record of how the ladder plays, not a claim that it plays well. If one
// changes, ratings no longer compare with earlier ones: undo the change or raise kLadderVersion.
#include "arena/rating/ladder.hpp"

#include "io/compression.hpp"
#include "players/models.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

/// Stands in for a network with answers that vary but are the same on every machine.
class ScrambledEvaluator : public Evaluator {
 public:
  void evaluate(std::span<Query> batch) override {
    for (Query& query : batch) {
      Random random(
          checksum({reinterpret_cast<const char*>(&query.features), sizeof query.features}));
      query.value = {{static_cast<float>(random.below(9)) / 16, 0.25}};
      query.value.draw = 1 - query.value.win[0] - query.value.win[1];
      for (int move = 0; move < query.moves.size(); ++move)
        query.logits[move] = static_cast<float>(random.below(4));
    }
  }
};

/// A digest of the openings, then each player's moves and nodes over the start of a game.
std::string record_of(const SharedRules& rules) {
  const std::vector<Opening> openings = generate_openings(*rules, kLadderOpenings);
  uint32_t digest = 0;
  for (const Opening& opening : openings) digest = checksum(opening.board(*rules)->fen(), digest);
  std::string record = fmt::format("{}, version {}: {} openings {:08x}\n", rules->info().label(),
                                   kLadderVersion, openings.size(), digest);
  std::vector<Rung> rungs = make_ladder(rules).rungs;
  rungs.push_back(
      {candidate_entrant(rules, "candidate", [] { return std::make_unique<ScrambledEvaluator>(); }),
       1});
  for (const Rung& rung : rungs) {
    const auto player = rung.entrant.make();
    const auto board = openings[0].board(*rules);
    player->new_game(1);
    uint64_t nodes = 0;
    std::vector<std::string> moves;
    while (moves.size() < 60 && !board->outcome().finished()) {
      const Thought thought = player->think(*board, rung.entrant.limits);
      nodes += thought.nodes;
      moves.push_back(board->move_text(thought.move));
      board->play(thought.move);
    }
    record += fmt::format("  {}: {} nodes, {} {} {} ... {:08x}\n", rung.entrant.name, nodes,
                          moves[0], moves[1], moves[2], checksum(join(moves, " ")));
  }
  return record;
}

// The upper rungs are the candidate's search on these weights.
TEST(Ladder, TheReferenceModelsNeverChange) {
  std::string record;
  for (const SharedRules& rules : all_variants()) {
    if (has_reference_model(rules->info()))
      record += fmt::format("{} {}\n", rules->info().label(),
                            reference_model(rules->info()).fingerprint());
  }
  EXPECT_EQ(record, contents(SOURCE_DIR "/tests/arena/references.txt"));
}

TEST(Ladder, EveryRungPlaysExactlyAsThisVersionRecords) {
  std::string record;
  for (const std::string& game : game_names()) record += record_of(make_rules(game));
  record += record_of(make_rules("chinese-checkers", {{"players", "3"}}));
  write_file(BUILD_DIR "/ladder.txt", record);
  EXPECT_EQ(record, contents(SOURCE_DIR "/tests/arena/ladder.txt"));
}

}  // namespace
}  // namespace kingmaker
