#include "arena/book_building.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <cmath>
#include <queue>
#include <unordered_set>

#include "arena/best_play.hpp"
#include "io/text.hpp"
#include "io/threads.hpp"
#include "records/typed_game.hpp"

namespace kingmaker {
namespace {

constexpr double kSecondsForSearch = 1;
constexpr double kSecondsBetweenSaves = 20;
constexpr size_t kSearchesForThread = 16;

/// The plies in which every move is followed, since a ballot may begin with any.
int full_plies(const Rules& rules) {
  constexpr size_t kMostPositions = 2000;
  std::unordered_set<uint64_t> seen;
  std::vector<std::unique_ptr<Board>> boards;
  boards.push_back(rules.start());
  int plies = 0;
  for (; !boards.empty() && plies < Book::kMostPlies; ++plies) {
    for (const auto& board : std::exchange(boards, {})) {
      for (int move = 0; move < board->move_count() && !board->outcome().finished(); ++move) {
        board->play(move);
        if (seen.insert(board->key()).second) boards.push_back(board->clone());
        board->undo();
      }
      if (seen.size() > kMostPositions) return plies;
    }
  }
  return plies;
}

/// Ranks the moves that lead out of a book, by the least cost of a way to each. The way is free up
/// to a ballot: a position after the full plies, or the first beyond the game's named openings.
class Frontier {
 public:
  Frontier(const Book& book, const Rules& rules, int full_plies)
      : book_(&book), full_plies_(full_plies) {
    for (const auto& opening : rules.info().opening_names) {
      const auto board = rules.start();
      for (play_typed_game(opening.first, *board); board->plies() > 0; board->undo())
        named_.insert(book.find(*board).value_or(0));
    }
  }

  /// The positions whose `rest` is next to be followed.
  std::vector<int> cheapest(size_t count) {
    std::vector<bool> seen(book_->positions().size());
    std::vector<int> found;
    for (queue_.push({}); !queue_.empty() && found.size() < count;) {
      const Step step = queue_.top();
      queue_.pop();
      if (step.leaves) {
        found.push_back(step.position);
      } else if (!seen[step.position]) {
        seen[step.position] = true;
        follow(step);
      }
    }
    return found;
  }

 private:
  struct Step {
    double cost = 0;
    int given_away = 0;  // the score, on the free part of the way
    int plies = 0;
    int position = 0;
    bool leaves = false;
    bool was_free = true;

    auto rank() const { return std::tie(cost, given_away, plies, position, leaves, was_free); }
    bool operator>(const Step& other) const { return rank() > other.rank(); }
  };

  /// The cost of a ballot is low if its verdict is in doubt, or if good players come to it. A loss
  /// shows only deep in a line, so one that is merely uneasy is in doubt too.
  double handicap(const Step& step) const {
    constexpr double kPliesForDoubt = 6;
    constexpr int kUneasyScore = 45;
    constexpr double kMainLinePlies = 14;
    const Book::Choice& best = book_->positions()[step.position].best;
    const Thought thought{.value = best.value, .learned = book_->source.learned};
    const BestPlay verdict = best_play(thought, *book_->board(step.position)).value_or(BestPlay());
    return std::min({-std::log(1 - verdict.certainty()) * kPliesForDoubt,
                     2.0 * std::abs(std::abs(best.score) - kUneasyScore) / 3,
                     kMainLinePlies + step.given_away});
  }

  void follow(const Step& step) {
    constexpr double kSecondChoicePlies = 4;
    const Book::Position& position = book_->positions()[step.position];
    const bool named = named_.contains(step.position);
    const bool free = step.was_free && (step.plies < full_plies_ || named);
    if ((position.best.proven && !free) || position.plies == Book::kMostPlies) return;
    const bool forced = position.links.size() == 1 && !position.rest;
    const double base = step.was_free && !free ? handicap(step) : step.cost;
    const auto take = [&](const Book::Choice& choice, int next, bool leaves) {
      const int drop = position.best.score - choice.score;
      const double plies = 1 + drop + (choice.move == position.best.move ? 0 : kSecondChoicePlies);
      queue_.push({free || forced ? base : base + plies,
                   named_.contains(next) ? 0 : step.given_away + drop, step.plies + 1, next, leaves,
                   free});
    };
    for (const Book::Choice& link : position.links) take(link, link.next, false);
    if (position.rest && (free || !position.rest->proven))
      take(*position.rest, step.position, true);
  }

  const Book* book_;
  int full_plies_;
  std::unordered_set<int> named_;
  std::priority_queue<Step, std::vector<Step>, std::greater<>> queue_;
};

class Builder {
 public:
  Builder(const Entrant& entrant, const std::atomic<bool>& stop)
      : limits_(entrant.limits), players_(entrant.make) {
    limits_.analyse = true;
    limits_.stop = &stop;
  }

  /// The best move that is not excluded. Empty if there is none.
  std::optional<Thought> search(const Board& board, std::vector<int> excluded = {}) {
    if (board.outcome().finished() || std::ssize(excluded) == board.move_count()) return {};
    Limits limits = limits_;
    limits.excluded = std::move(excluded);
    // A forced move is followed next, at no cost, and needs no more than a glance until then.
    if (board.move_count() == 1) limits.nodes /= 10;
    Player& player = *players_.local();
    player.new_game(0);
    return player.think(board, limits);
  }

  /// Follows `rest` in each of these positions. Searches that are stopped leave no trace.
  void expand(Book& book, const std::vector<int>& positions) {
    struct Expansion {
      int move;
      std::unique_ptr<Board> board;
      std::optional<Thought> others, reply;
    };
    std::vector<std::optional<Expansion>> done(positions.size());
    parallel_for(positions.size(), [&](size_t job) {
      if (limits_.stopped()) return;
      const Book::Position& position = book.positions()[positions[job]];
      std::vector<int> taken{position.rest.value_or(Book::Choice()).move};
      for (const Book::Choice& link : position.links) taken.push_back(link.move);
      Expansion made{taken[0], book.board(positions[job]), {}, {}};
      made.others = search(*made.board, taken);
      made.board->play(made.move);
      if (!book.find(*made.board)) made.reply = search(*made.board);
      if (!limits_.stopped()) done[job] = std::move(made);
    });
    for (size_t job = 0; job < positions.size(); ++job) {
      const std::optional<Expansion>& made = done[job];
      if (!made) continue;
      const std::optional<int> known = book.find(*made->board);
      const Book::Way way{positions[job], made->move};
      const int next = known ? *known : book.add(*made->board, choice_of(made->reply), way);
      book.link(way, next, choice_of(made->others));
    }
    book.back_up();
  }

  static std::optional<Book::Choice> choice_of(const std::optional<Thought>& thought) {
    if (!thought) return {};
    if (!thought->value) throw UsageError("a book needs a player that gives chances");
    return Book::Choice{thought->move, thought->score, *thought->value, thought->proven};
  }

 private:
  Limits limits_;
  tbb::enumerable_thread_specific<std::unique_ptr<Player>> players_;
};

}  // namespace

BuiltBook build_book(const BookRequest& request, const Notices& notices) {
  PlayerSpec spec = PlayerSpec::parse(request.player, notices);
  const SharedRules rules = choose_rules(request.game, {spec});
  const GameInfo& game = rules->info();
  if (game.seats() != 2)
    throw UsageError("a book is for a game of two seats, and {} has {}", game.label(),
                     game.seats());
  if (game.has_chance)
    throw UsageError("a book is for a game without chance, and {} has some", game.label());
  std::optional<Book> earlier;
  if (std::filesystem::exists(request.out)) earlier = Book::load(rules, request.out);
  const std::string player = Path(spec.source).filename().string();
  if (earlier && earlier->source.player != player) {
    throw UsageError("{} was searched by '{}', whose scores are not those of '{}': name it again",
                     request.out.string(), excerpt(earlier->source.player), excerpt(player));
  }
  spec.book = "off";
  const Entrant entrant =
      make_entrant(for_analysis(spec, *rules), rules,
                   {.nodes = steady_limits(spec, game, kSecondsForSearch).nodes}, notices);
  const Alarm alarm(request.seconds, [&] { return request.stop != nullptr && *request.stop; });
  Builder builder(entrant, alarm.flag());
  const size_t before = earlier ? earlier->positions().size() : 0;
  if (!earlier) {
    const std::optional<Thought> first = builder.search(*rules->start());
    if (!first) throw Error("the game is over at its start");
    earlier.emplace(rules, Book::Source{player, first->nodes, first->learned});
    earlier->add(*rules->start(), Builder::choice_of(first), {});
    earlier->back_up();
  }
  Book& book = *earlier;
  book.save(request.out);
  const int plies = full_plies(*rules);
  const size_t most = std::min(request.positions, Book::kMostPositions);
  for (Stopwatch unsaved; !alarm.flag() && book.positions().size() < most;) {
    const std::vector<int> next = Frontier(book, *rules, plies)
                                      .cheapest(std::min(kSearchesForThread * available_threads(),
                                                         most - book.positions().size()));
    if (next.empty()) break;
    builder.expand(book, next);
    notices.progress(fmt::format("{} positions", book.positions().size()));
    if (unsaved.seconds() < kSecondsBetweenSaves) continue;
    book.save(request.out);
    unsaved = {};
  }
  notices.progress("");
  book.save(request.out);
  const size_t added = book.positions().size() - before;
  return {std::move(book), added};
}

}  // namespace kingmaker
