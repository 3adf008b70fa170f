// The example game, with one fault at a time.
#include "arena/game_check.hpp"
#include "examples/reversi/reversi.cpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

struct Faulty : Reversi {
  std::string fault;

  GameInfo info() const {
    GameInfo game = Reversi::info();
    if (fault == "records") game.seat_names[1] = "FEN";
    if (fault == "symmetry") game.symmetries[2].policy = game.symmetries[1].policy;
    if (fault == "info") game.encoding.policy_outputs = 30;
    return game;
  }
  void generate(Position p, FixedList<Move, kMoveCapacity>& moves) const {
    Reversi::generate(p, moves);
    if (fault == "endless" && moves.empty()) moves.push_back(kPass);
  }
  Outcome outcome(Position p, bool has_move) const {
    return fault == "outcome" ? Outcome() : Reversi::outcome(p, has_move);
  }
  uint64_t key(Position p) const {
    if (fault == "mover") p.mover = 0;
    return fault == "key" ? Reversi::key(p) % 1'000'000 : Reversi::key(p);
  }
  void describe(Position p, FeatureSet& features) const {
    if (fault == "features") p.discs[1 - p.mover] = 0;
    Reversi::describe(p, features);
  }
  PolicyIndex policy_index(Position p, Move cell) const {
    return fault == "indices" ? PolicyIndex{static_cast<uint16_t>(cell), 0}
                              : Reversi::policy_index(p, cell);
  }
  std::string move_text(Position p, Move cell) const {
    // Notation that PDN would take for results, move numbers, comments and prose is no fault.
    const std::array<std::string, 4> odd{fmt::format("{}-{}", cell / 6, cell % 6),
                                         fmt::format("{}", cell), fmt::format("put {{{}}}.", cell),
                                         std::string(1 + cell, 'a')};
    if (fault == "none") return odd[cell % 4];
    return Reversi::move_text(p, cell).substr(0, fault == "moves" ? 1 : 4);
  }
  Position parse_position(std::string_view text) const {
    Position p = Reversi::parse_position(text);
    if (fault == "positions") p.mover = 0;
    return p;
  }
};

GameCheck check_with(const std::string& fault) {
  return check_game(std::make_shared<RulesOf<Faulty>>(Faulty{{}, fault}), 20'000, 1);
}

TEST(CheckGame, PassesTheExampleHoweverItSpellsItsMoves) {
  for (const char* fault : {"", "none"}) {
    for (const Failure& failure : check_with(fault).failures) ADD_FAILURE() << failure.explanation;
  }
}

TEST(CheckGame, NamesEachPlantedFaultWithAPosition) {
  for (const std::string fault : {"moves", "positions", "records", "key", "mover", "indices",
                                  "features", "endless", "outcome", "symmetry"}) {
    const std::vector<Failure> failures = check_with(fault).failures;
    const auto named = std::ranges::find(failures, fault, &Failure::check);
    ASSERT_NE(named, failures.end()) << fault;
    EXPECT_EQ(named->fen.size(), 38) << fault;
  }
  EXPECT_THAT(check_with("info").failures.at(0).explanation, HasSubstr("its grid"));
}

}  // namespace
}  // namespace kingmaker
