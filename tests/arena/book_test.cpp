#include <set>

#include "arena/book_building.hpp"
#include "arena/openings.hpp"
#include "engine/plugin.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

/// The seats take turns to push one token through a maze with two doors out of each room, so
/// positions repeat. Whoever has to move in a dead end loses.
struct Maze {
  static constexpr int kMoveCapacity = 2;
  static constexpr int kPositions = 1200;
  using Position = int;  ///< Its lowest bit is the mover.
  using Move = int;

  static GameInfo info() {
    return {.name = "maze",
            .seat_names = {"A", "B"},
            .encoding = {.features = 64, .policy_outputs = 2}};
  }
  static bool dead_end(Position p) { return p % 11 == 10; }
  static Position start() { return 0; }
  static int mover(Position p) { return p % 2; }
  static void generate(Position p, FixedList<Move, kMoveCapacity>& moves) {
    for (int door = 0; door < 2 && !dead_end(p); ++door) moves.push_back(door);
  }
  static Position after(Position p, Move door) {
    return 2 * static_cast<int>(scramble(2 * p + door + 1) % (kPositions / 2)) + 1 - mover(p);
  }
  static Outcome outcome(Position p, bool has_move) {
    return has_move ? Outcome() : Outcome::win_for(1 - mover(p));
  }
  static int score(Position /*p*/, int /*seat*/) { return 0; }
  static uint64_t key(Position p) { return scramble(p + 1); }
  static void describe(Position p, FeatureSet& features) { features.words[0] = p; }
  static PolicyIndex policy_index(Position /*p*/, Move door) {
    return {static_cast<uint16_t>(door), 0};
  }
  static std::string position_text(Position p) { return std::to_string(p); }
  static Position parse_position(std::string_view text) { return std::stoi(std::string(text)); }
  static std::string move_text(Position /*p*/, Move door) { return door == 0 ? "left" : "right"; }
  static std::string diagram(Position p, int /*seat*/) { return position_text(p); }

  /// For the mover of each position: 1 if it is won, -1 if lost, and 0 if play never ends.
  static std::vector<int> solve() {
    std::vector<int> results(kPositions);
    for (int round = 0; round < kPositions; ++round) {
      for (Position p = 0; p < kPositions; ++p)
        results[p] = dead_end(p) ? -1 : -std::min(results[after(p, 0)], results[after(p, 1)]);
    }
    return results;
  }
};

class Books : public testing::Test {
 protected:
  BuiltBook build(size_t positions, const std::string& game = "connect-four") const {
    return build_book({folder / "a.book", {game}, "baseline,depth=3", 1000, positions});
  }

  /// By plain minimax over the moves that lead to positions of the book, and its searches.
  static int minimax(const Book& book, Board& board) {
    if (board.outcome().finished()) return board.outcome().drawn() ? 0 : -kWinScore;
    const Book::Position& position = book.positions()[book.find(board).value_or(0)];
    int best = position.rest ? position.rest->score : -kInfiniteScore;
    for (const Book::Choice& link : position.links) {
      const int seat = board.mover();
      board.play(link.move);
      best = std::max(best, (board.mover() == seat ? 1 : -1) * minimax(book, board));
      board.undo();
    }
    return best;
  }

  Scratch folder;
};

// In Kalah a seat may move twice running.
TEST_F(Books, ValuesAreBackedUpByMinimaxAndSurviveTheFile) {
  const SharedRules rules = make_rules("kalah");
  const Book built = build(1500, "kalah").book;
  const Book loaded = Book::load(rules, folder / "a.book");
  ASSERT_EQ(loaded.positions().size(), built.positions().size());
  for (int index = 0; index < 100; ++index) {
    const auto board = built.board(index);
    EXPECT_EQ(loaded.lines(*board)[0].score, minimax(built, *board)) << board->fen();
  }
}

TEST_F(Books, WherePositionsRepeatItOpensAgainAndHasTheTrueResults) {
  add_game(make_rules_of<Maze>, "maze");
  const Book built = build(Maze::kPositions, "maze").book;
  const Book loaded = Book::load(make_rules("maze"), folder / "a.book");
  ASSERT_EQ(loaded.positions().size(), built.positions().size());
  const std::vector<int> truth = Maze::solve();
  std::map<int, int> count;
  for (int index = 0; index < std::ssize(loaded.positions()); ++index) {
    const auto board = loaded.board(index);
    const int score = loaded.positions()[index].best.score;
    EXPECT_EQ(std::clamp(score, -1, 1), truth[std::stoi(board->fen())]) << board->fen();
    EXPECT_EQ(board->plies(), built.board(built.find(*board).value_or(0))->plies());
    ++count[std::clamp(score, -1, 1)];
  }
  for (const int result : {-1, 0, 1}) EXPECT_GT(count[result], 100);
}

TEST_F(Books, APlayerSearchesWhenAPositionComesAgain) {
  add_game(make_rules_of<Maze>, "maze");
  const SharedRules rules = make_rules("maze");
  const auto book = std::make_shared<Book>(build(Maze::kPositions, "maze").book);
  const auto player = with_book(make_entrant(PlayerSpec::parse("random"), rules).make(), book);
  int drawn = 0;
  while (book->positions().at(drawn).best.score != 0) ++drawn;
  const auto board = book->board(drawn);
  std::set<uint64_t> seen;
  for (const auto earlier = board->clone(); earlier->plies() > 0; seen.insert(earlier->key()))
    earlier->undo();
  while (seen.insert(board->key()).second) {
    const Thought thought = player->think(*board, {});
    ASSERT_TRUE(thought.from_book);
    board->play(thought.move);
    ASSERT_FALSE(board->outcome().finished());
  }
  EXPECT_FALSE(player->think(*board, {}).from_book);
}

TEST_F(Books, ItFollowsEveryFirstMoveAndThenTheBetterLinesFurther) {
  const Book book = build(6000).book;
  // Connect Four has 238, 1,120 and 4,263 positions after three, four and five plies.
  std::map<int, int> by_plies;
  for (int index = 0; index < std::ssize(book.positions()); ++index)
    ++by_plies[book.board(index)->plies()];
  EXPECT_EQ(by_plies[3], 238);
  EXPECT_EQ(by_plies[4], 1120);
  EXPECT_LT(by_plies[5], 4263);
  EXPECT_GT(by_plies[6], 0);
}

TEST_F(Books, ItIsContinuedOnlyForItsOwnGameAndPlayer) {
  build(40);
  const BuiltBook more = build(100);
  EXPECT_EQ(more.book.positions().size(), 100);
  EXPECT_EQ(more.added, 60);
  const std::string saved = contents(folder / "a.book");
  EXPECT_ERROR(build(200, "kalah"), "is a book for connect-four");
  EXPECT_ERROR(build_book({folder / "a.book", {"connect-four"}, "shipped", 1}), "'baseline'");
  EXPECT_EQ(contents(folder / "a.book"), saved);
  folder.write("a.book", "my notes");
  EXPECT_ERROR(build(200), "is no kingmaker-book");
  EXPECT_EQ(contents(folder / "a.book"), "my notes");
  EXPECT_ERROR(build_book({folder / "b.book", {"chinese-checkers", {{"players", "3"}}}}),
               "two seats");
  EXPECT_ERROR(build_book({folder / "b.book", {}, "random", 1}), "gives chances");
}

TEST_F(Books, AFileOfVersionOneOpensAndADamagedOneIsNamed) {
  const SharedRules rules = make_rules("connect-four");
  const std::string text = contents(SOURCE_DIR "/tests/formats/book-v1/connect-four.book");
  const Book book = Book::load(rules, folder.write("a.book", text));
  EXPECT_EQ(book.positions().size(), 30);
  const size_t tree = text.find('[') + 1;
  for (const char* numbers : {"", "8", "1,7", "0,14,0,0,0", "0,0,0,201,0", "0,0,0,0,0,0", "\"a\"",
                              "1,-1,2,0,0,0", "1,0,0,0,0,0,0,0,0,0,0", "2,0,0,0,0,0,0,0,2,0,0,0",
                              "4294967296,0,0,0,0", "0,0.5,0,0,0", "7e22,0,0,0,0"}) {
    folder.write("a.book", text.substr(0, tree) + numbers + "]}");
    EXPECT_ERROR(Book::load(rules, folder / "a.book"), "a.book is damaged");
  }
}

TEST(ShippedBook, APlayerVariesAmongItsSoundMovesAndSearchesBeyondIt) {
  const SharedRules rules = make_rules("checkers");
  const auto player = make_entrant(PlayerSpec::parse("baseline,book=on"), rules).make();
  std::set<std::string> first;
  for (int seed = 0; seed < 40; ++seed) {
    player->new_game(seed);
    const Thought thought = player->think(*rules->start(), {.depth = 1});
    EXPECT_TRUE(thought.from_book);
    first.insert(rules->start()->move_text(thought.move));
  }
  EXPECT_GT(first.size(), 2);
  EXPECT_FALSE(first.contains("9-13"));  // known as the weakest
  EXPECT_FALSE(player->think(*rules->board("B:W22,23,29,30:B1,2,14"), {.depth = 1}).from_book);
  const auto plain = make_entrant(PlayerSpec::parse("shipped"), rules).make();
  EXPECT_FALSE(plain->think(*rules->start(), {.depth = 1}).from_book);
  EXPECT_ERROR(make_entrant(PlayerSpec::parse("shipped,book=on"), make_rules("kalah")),
               "book build");
}

TEST(ShippedBook, AnOpeningHasItsNameByAnyOrderOfMoves) {
  const auto name = [](const char* moves) {
    return opening_name(*make_rules("checkers"), *checkers_at("", moves));
  };
  EXPECT_EQ(name(""), "");
  EXPECT_EQ(name("11-15 22-18 15x22 25x18"), "Single Corner");
  EXPECT_EQ(name("11-15 23-19 8-11 22-17 4-8"), "Old Fourteenth");
  EXPECT_EQ(name("11-15 22-17 8-11 23-19 4-8 17-13"), "Old Fourteenth");
}

TEST(ShippedBook, ItsBallotsAreTheFederations) {
  SKIP_WITHOUT_DATA();
  const SharedRules rules = make_rules("checkers");
  const auto positions = [&](const std::vector<Opening>& openings) {
    std::set<std::string> found;
    for (const Opening& opening : openings) found.insert(opening.board(*rules)->fen());
    return found;
  };
  EXPECT_EQ(positions(ballots(rules)),
            positions(read_openings(rules, DATA_DIR "/openings/three-move.txt")));
}

}  // namespace
}  // namespace kingmaker
