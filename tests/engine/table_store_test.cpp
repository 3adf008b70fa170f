#include "engine/games/draughts/tablebase/store.hpp"

#include <cstdlib>
#include <numeric>

#include "engine/games/draughts/tablebase/balance_file.hpp"
#include "engine/games/draughts/tablebase/tablebase.hpp"
#include "records/problems.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker::draughts {
namespace {

const TableStore& held_tables() {
  static const TableStore four(kAmerican, {4, BUILD_DIR "/test-cache"}, 4);
  return four;
}

void expect_held_entries(const TableStore& tables, int most_pieces) {
  const Geometry& board = *kAmerican.board;
  for (const Material& material : materials_up_to(most_pieces)) {
    if (material.pieces() == 2) continue;
    int differing = 0;
    for_each_placement(board, material, [&](Bitboard first, Bitboard second) {
      for_each_position(board, material, first, second, [&](const Position& position) {
        for (const Position& either : {position, position.passed()})
          differing += tables.entry_of(either).code != held_tables().entry_of(either).code ? 1 : 0;
      });
    });
    EXPECT_EQ(differing, 0) << Balance(board, material).name();
  }
}

TEST(LargeTables, TheSolverAgreesWithTheFourPieceFileOfVersion1WhichConvertsToTheSameFiles) {
  const Scratch solved;
  const TableStore tables(kAmerican, {4, solved.path()}, 4);
  const Geometry& board = *kAmerican.board;
  const Version1Order order(board, 4);
  std::string body(order.size(), '\0');
  for (const Material& material : materials_up_to(4)) {
    for_each_placement(board, material, [&](Bitboard first, Bitboard second) {
      for_each_position(board, material, first, second, [&](const Position& position) {
        body[order.of(position)] = static_cast<char>(tables.entry_of(position).code);
      });
    });
  }
  const std::string header = table_header(1, "checkers 4", body);
  EXPECT_THAT(header, HasSubstr("crc32:773afb84"));

  // With so few taken for small, it may solve none of the others.
  const Scratch converted;
  converted.write("checkers-4.v1.tablebase", header + body);
  const TableStore old(kAmerican, {4, converted.path()}, 2);
  EXPECT_TRUE(table_files(converted.path()) == table_files(solved.path()));
  EXPECT_TRUE(contents(converted / "checkers-4.v1.tablebase") == header + body);
}

TEST(LargeTables, ReadByBlocksTheyHoldWhatIsInMemory) {
  const Scratch cache;
  expect_held_entries(TableStore(kAmerican, {4, cache.path(), true}, 2), 4);
}

TEST(LargeTables, TheStoredFilesOfVersion2Open) {
  const Scratch cache;
  std::filesystem::copy(SOURCE_DIR "/tests/formats/v2/checkers.v2", cache / "checkers.v2");
  expect_held_entries(TableStore(kAmerican, {3, cache.path()}, 2), 3);
}

TEST(LargeTables, WithoutAFolderToKeepThemInTheSmallOnesAreBuiltAllTheSame) {
  const Scratch cache;
  std::vector<std::string> warnings;
  const TableRequest request{
      .pieces = 3, .folder = cache.write("a file", ""), .on_warning = [&](const std::string& text) {
        warnings.push_back(text);
      }};
  expect_held_entries(TableStore(kAmerican, request, 3), 3);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("will not be kept")));
}

TEST(LargeTables, ABuildGoesOnWhereItWasCutOffAndMendsWhatIsDamaged) {
  const Scratch cache;
  const auto open = [&](
                        bool build,
                        const std::function<void(double)>& on_progress = [](double) {}) {
    return TableStore(kAmerican, {3, cache.path(), build, on_progress}, 2);
  };
  EXPECT_ERROR(open(true,
                    [](double share) {
                      if (share > 0.6) throw Error("cut off");
                    }),
               "cut off");
  EXPECT_ERROR(open(false), "no 3-piece tables yet");
  const Path leftover = cache.write("checkers.v2/2m0k-1m0k.tablebase.77.partial", "half");
  double first_share = 1;
  open(true, [&](double share) { first_share = std::min(first_share, share); });
  EXPECT_GT(first_share, 0.3);
  EXPECT_FALSE(exists(leftover));

  const Path file = cache / "checkers.v2/0m2k-0m1k.tablebase";
  const std::string whole = contents(file);
  const auto read_all = [&] { expect_held_entries(open(false), 3); };
  damage(file);
  EXPECT_ERROR(read_all(), "0m2k-0m1k.tablebase is damaged: mend it with 'tablebase build");
  write_file(file, whole.substr(0, whole.size() - 1));
  EXPECT_ERROR(open(false), "is damaged");
  open(true);
  EXPECT_TRUE(contents(file) == whole);
  write_file(file, "kingmaker-tablebase 3 checkers");
  EXPECT_THROW(open(true), NewerFormat);
}

TEST(LargeTables, ADistanceBeyond127IsStoredAsItIs) {
  const Scratch cache;
  const Balance balance(*kAmerican.board, {0, 2, 0, 1});
  std::vector<Entry> entries(balance.size(), Entry::loss(3));
  entries[kBlockEntries + 5] = Entry::win(200);
  BalanceFile file(kAmerican, balance, cache.path());
  file.write(blocks_of(entries));
  const Block block = file.block(1).value_or(Block{std::string(kBlockEntries, '\0')});
  EXPECT_EQ(block[5].plies(), 200);
  EXPECT_FALSE(block[5].lost());
  EXPECT_EQ(block[6].plies(), 3);
}

TEST(LargeTables, ACachesPlainFileWithAPieceMoreIsStillUsed) {
  const Scratch cache;
  Variant large = kAmerican;
  large.board = &kBoard<10>;
  const size_t entries = Version1Order(*large.board, 4).size();
  const std::string body(entries, static_cast<char>(Entry::win(7).code));
  cache.write("checkers-4.v1.tablebase", table_header(1, "checkers 4", body) + body);
  const Position four{bit(0) | bit(1), bit(30) | bit(31)};
  EXPECT_EQ(Tablebases(large).built_pieces(cache.path()), 4);
  EXPECT_EQ(TableStore(large, {4, cache.path()}, 3).entry_of(four).plies(), 7);
}

/// .ci/full builds the tables, and names their folder.
class SixPieces : public testing::Test {
 protected:
  void SetUp() override {
    const char* named = std::getenv("KINGMAKER_SIX_PIECES");
    if (named == nullptr) GTEST_SKIP() << "KINGMAKER_SIX_PIECES names no folder of tables";
    tables = tables_of(*rules, 6, named);
  }

  std::unique_ptr<Board> strewn(Random& random) const {
    std::vector<int> squares(32);
    std::iota(squares.begin(), squares.end(), 1);
    random.shuffle(squares);
    std::array<std::vector<std::string>, 2> sides;
    for (int piece = 0, count = random.below(10) == 0 ? 5 : 6; piece < count; ++piece) {
      const int side = piece < 2 ? piece : random.below(2);
      const bool king =
          random.below(2) == 0 || (side == 0 ? squares[piece] > 28 : squares[piece] < 5);
      sides[side].push_back(fmt::format("{}{}", king ? "K" : "", squares[piece]));
    }
    return rules->board(
        fmt::format("{}:B{}:W{}", "BW"[random.below(2)], join(sides[0], ","), join(sides[1], ",")));
  }

  SharedRules rules = make_rules("checkers");
  SharedOracle tables;
};

/// Orders results for a seat: a quick win first, and a quick loss last.
int merit_of(const Verdict& verdict, int seat) {
  if (verdict.outcome.drawn()) return 0;
  return (verdict.outcome.won_by(seat) ? 1 : -1) * (1000 - verdict.plies);
}

// The moves come from checkers' own generator, which the solver does not use.
TEST_F(SixPieces, EveryValueAndDistanceFollowsFromTheSuccessorsOnAMillionPositions) {
  Random random(6);
  std::map<int, int> met;
  for (int trial = 0; trial < 1'000'000; ++trial) {
    const auto board = strewn(random);
    const int seat = board->mover();
    int best = -1000;
    for (int move = 0; move < board->move_count(); ++move) {
      board->play(move);
      Verdict next =
          board->outcome().finished() ? Verdict{board->outcome()} : tables->verdict(*board);
      ASSERT_TRUE(next.outcome.finished()) << board->fen();
      next.plies = board->quiet_plies() > 0 ? next.plies + 1 : 1;
      best = std::max(best, merit_of(next, seat));
      board->undo();
    }
    ASSERT_EQ(merit_of(tables->verdict(*board), seat), best) << board->fen();
    ++met[std::clamp(best, -1, 1)];
  }
  for (const int worth : {-1, 0, 1}) EXPECT_GT(met[worth], 50'000);
}

TEST_F(SixPieces, GouldsProblemsHaveTheBooksResultsButForThree) {
  SKIP_WITHOUT_DATA();
  int covered = 0;
  std::vector<std::string> differing;
  for (const Problem& problem : read_problems(rules, DATA_DIR "/pdn/goulds.pdn")) {
    const Outcome known = tables->verdict(*problem.position.board(*rules)).outcome;
    covered += known.finished() ? 1 : 0;
    if (known.finished() && known != problem.result) differing.push_back(problem.position.fen);
  }
  EXPECT_EQ(covered, 147);
  EXPECT_THAT(differing, testing::ElementsAre("W:WK27,32:BK18,K19,28", "W:WK11,21,22:BK3,K23",
                                              "B:W5,13,K23:B6,15,24"));
}

}  // namespace
}  // namespace kingmaker::draughts
