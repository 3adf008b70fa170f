#include <set>

#include "arena/book_building.hpp"
#include "arena/openings.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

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
  for (const char* numbers :
       {"", "8", "1,7", "0,14,0,0,0", "0,0,0,201,0", "0,0,0,0,0,0", "\"a\""}) {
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
