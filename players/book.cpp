#include "players/book.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "engine/random.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "players/models.hpp"

namespace kingmaker {
namespace {

constexpr JsonFormat kBookFormat{"kingmaker-book", 1, 128 << 20};
constexpr int kChanceUnits = 200;

/// Each position follows its first way. In another order, a game whose positions repeat would have
/// lines as long as the book.
void put_position(const Book& book, int index, std::vector<int>& numbers) {
  const Book::Position& position = book.positions()[index];
  numbers.push_back(static_cast<int>(position.links.size()));
  for (const Book::Choice& link : position.links) {
    const bool first = book.positions()[link.next].way == Book::Way{index, link.move};
    numbers.push_back(first ? link.move : -1 - link.move);
    if (first) put_position(book, link.next, numbers);
  }
  if (!position.rest) return;
  const auto units = [&](int seat) {
    return static_cast<int>(std::lround(kChanceUnits * position.rest->value.win[seat]));
  };
  numbers.insert(numbers.end(),
                 {2 * position.rest->move + (position.rest->proven ? 1 : 0), position.rest->score,
                  units(position.mover), units(1 - position.mover)});
}

/// Every position after those that it leads to, except where they lead back to it.
std::vector<int> last_first(const std::vector<Book::Position>& positions) {
  std::vector<int> order;
  std::vector<bool> seen(positions.size());
  seen[0] = true;
  for (std::vector<std::pair<int, size_t>> path{{0, 0}}; !path.empty();) {
    auto& [index, followed] = path.back();
    if (followed == positions[index].links.size()) {
      order.push_back(index);
      path.pop_back();
    } else if (const int next = positions[index].links[followed++].next; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, 0);
    }
  }
  return order;
}

/// Takes the values of the positions that its moves lead to. Returns whether its score changed.
bool take_values(Book::Position& position, const std::vector<Book::Position>& positions) {
  std::optional<Book::Choice> best = position.rest;
  bool all_proven = !best || best->proven;
  for (Book::Choice& link : position.links) {
    const Book::Position& next = positions[link.next];
    const int score = next.mover == position.mover ? next.best.score : -next.best.score;
    const int delay = score > kMaxEstimate + 1 ? 1 : score < -kMaxEstimate - 1 ? -1 : 0;
    link = {link.move, score - delay, next.best.value, next.best.proven, link.next};
    all_proven = all_proven && link.proven;
    if (!best || link.score >= best->score) best = link;
  }
  if (!best) return false;
  best->proven = best->proven && (all_proven || best->score > kMaxEstimate);
  return std::exchange(position.best, *best).score != best->score;
}

bool has_occurred_before(const Board& board) {
  for (const auto earlier = board.clone(); earlier->plies() > 0;) {
    earlier->undo();
    if (earlier->key() == board.key()) return true;
  }
  return false;
}

class BookPlayer final : public Player {
 public:
  BookPlayer(std::unique_ptr<Player> player, SharedBook book)
      : player_(std::move(player)), book_(std::move(book)) {}

  void new_game(uint64_t seed) override {
    random_ = Random(substream(seed, 1));
    player_->new_game(seed);
  }

  Thought think(const Board& board, const Limits& limits) override {
    std::vector<Thought> lines = limits.analyse ? book_->lines(board) : book_->sound_lines(board);
    // Nothing is known of the moves that rank below the one that stands for the rest.
    const auto rest = std::ranges::find(lines, 1, &Thought::depth);
    if (limits.analyse && rest != lines.end()) lines.erase(rest + 1, lines.end());
    std::erase_if(lines, [&](const Thought& line) {
      return std::ranges::count(limits.excluded, line.move) > 0;
    });
    if (lines.empty() || has_occurred_before(board)) return player_->think(board, limits);
    if (!limits.analyse) return lines[random_.below(static_cast<int>(lines.size()))];

    const auto better_of = [&](const Thought& searched) {
      if (searched.proven || searched.nodes > book_->source.nodes * lines[0].depth) return searched;
      Thought known = lines[0];
      known.nodes = searched.nodes;
      return known;
    };
    Limits own = limits;
    if (limits.on_progress)
      own.on_progress = [&](const Thought& thought) { limits.on_progress(better_of(thought)); };
    return better_of(player_->think(board, own));
  }

 private:
  std::unique_ptr<Player> player_;
  SharedBook book_;
  Random random_;
};

}  // namespace

/// The file has no keys, which may change: it is read by playing its moves. docs/formats.md has it.
class Book::Reader {
 public:
  Reader(const SharedRules& rules, const Json& file, std::string name)
      : book(rules, {file.at("player"), file.at("nodes"), file.at("learned")}),
        name_(std::move(name)),
        numbers_(file.at("tree").get<std::vector<int>>()) {
    if (file.at("game") != rules->info().label())
      throw Error("{} is a book for {}, not {}", name_, excerpt(file.at("game").get<std::string>()),
                  rules->info().label());
    read(*rules->start(), {});
    if (at_ != numbers_.size()) refuse();
    for (const auto& [way, key] : links_) {
      const auto found = book.by_key_.find(key);
      if (found == book.by_key_.end()) refuse();
      book.link(way, found->second, book.positions_[way.from].rest);
    }
    book.back_up();
  }

  Book book;

 private:
  [[noreturn]] void refuse() const { throw Error("{} is damaged", name_); }

  int next(int least, int most) {
    if (at_ == numbers_.size() || numbers_[at_] < least || numbers_[at_] > most) refuse();
    return numbers_[at_++];
  }

  void read(Board& board, Way way) {
    if (board.plies() > kMostPlies || book.positions_.size() == kMostPositions) refuse();
    const int index = book.add(board, std::nullopt, way);
    const int moves = board.outcome().finished() ? 0 : board.move_count();
    const int links = next(0, moves);
    std::vector<bool> taken(moves);
    for (int link = 0; link < links; ++link) {
      const int code = next(-moves, moves - 1);
      const int move = code < 0 ? -1 - code : code;
      if (taken[move]) refuse();
      taken[move] = true;
      board.play(move);
      links_.emplace_back(Way{index, move}, board.key());
      if (code >= 0 && !book.find(board)) read(board, {index, move});
      board.undo();
    }
    if (links == moves) return;
    const int code = next(0, 2 * moves - 1);
    if (taken[code / 2]) refuse();
    Choice rest{code / 2, next(-kWinScore, kWinScore), {}, code % 2 == 1};
    for (const int seat : {board.mover(), 1 - board.mover()})
      rest.value.win[seat] = static_cast<float>(next(0, kChanceUnits)) / kChanceUnits;
    rest.value.draw = std::max(0.0F, 1 - rest.value.win[0] - rest.value.win[1]);
    book.positions_[index].rest = rest;
  }

  std::string name_;
  std::vector<int> numbers_;
  size_t at_ = 0;
  std::vector<std::pair<Way, uint64_t>> links_;  // with the keys that they lead to
};

Book Book::load(const SharedRules& rules, const Path& path) {
  std::optional<Book> book;
  read_json_file(path, kBookFormat,
                 [&](const Json& file) { book = Reader(rules, file, path.string()).book; });
  if (!book) throw Error("there is no book {}", path.string());
  return *std::move(book);
}

SharedBook Book::shipped(const SharedRules& rules) {
  static std::mutex mutex;
  static std::map<std::string, SharedBook> opened;
  const std::string name = shipped_book_name(rules->info());
  const auto found = shipped_models().find(name);
  if (found == shipped_models().end()) return nullptr;
  const std::scoped_lock lock(mutex);
  SharedBook& book = opened[name];
  if (!book) book = std::make_shared<Book>(Reader(rules, Json::parse(found->second), name).book);
  return book;
}

void Book::save(const Path& path) const {
  std::vector<int> numbers;
  put_position(*this, 0, numbers);
  write_json_file(path, kBookFormat,
                  {{"game", rules_->info().label()},
                   {"player", source.player},
                   {"nodes", source.nodes},
                   {"learned", source.learned},
                   {"tree", numbers}});
}

std::optional<int> Book::find(const Board& board) const {
  const auto found = by_key_.find(board.key());
  return found == by_key_.end() ? std::nullopt : std::optional(found->second);
}

std::unique_ptr<Board> Book::board(int position) const {
  if (position == 0) return rules_->start();
  auto reached = board(positions_[position].way.from);
  reached->play(positions_[position].way.move);
  return reached;
}

int Book::add(const Board& board, const std::optional<Choice>& rest, Way way) {
  const auto index = static_cast<int>(positions_.size());
  by_key_[board.key()] = index;
  Position& added = positions_.emplace_back(
      Position{.mover = board.mover(), .way = way, .plies = board.plies(), .rest = rest});
  if (const Outcome outcome = board.outcome(); outcome.finished()) {
    const int sign = outcome.drawn() ? 0 : outcome.won_by(added.mover) ? 1 : -1;
    added.best = {.score = sign * kWinScore, .value = Value::of(outcome), .proven = true};
  }
  return index;
}

void Book::link(Way way, int to, const std::optional<Choice>& rest) {
  positions_[way.from].links.push_back({.move = way.move, .next = to});
  positions_[way.from].rest = rest;
}

// Scores begin at a draw and move away from it only as far as a side can force, so they settle.
void Book::back_up() {
  for (Position& position : positions_) {
    if (!position.links.empty()) position.best = {.value = Value::of(Outcome::draw())};
  }
  const std::vector<int> order = last_first(positions_);
  for (bool changed = true; std::exchange(changed, false);) {
    for (const int index : order) changed |= take_values(positions_[index], positions_);
  }
}

std::vector<Thought> Book::lines(const Board& board) const {
  constexpr size_t kLongestLine = 40;
  const std::optional<int> index = find(board);
  if (!index) return {};
  std::vector<Choice> choices = positions_[*index].links;
  if (const auto& rest = positions_[*index].rest) choices.push_back(*rest);
  std::ranges::stable_sort(choices, std::greater(), &Choice::score);
  std::vector<Thought> lines;
  for (const Choice& choice : choices) {
    Thought& thought = lines.emplace_back(Thought{.move = choice.move,
                                                  .value = choice.value,
                                                  .score = choice.score,
                                                  .line = {choice.move},
                                                  .proven = choice.proven,
                                                  .learned = source.learned,
                                                  .from_book = true});
    for (int at = choice.next; at >= 0 && thought.line.size() < kLongestLine;) {
      const Position& position = positions_[at];
      if (position.rest || !position.links.empty()) thought.line.push_back(position.best.move);
      at = position.best.next;
    }
    thought.depth = static_cast<int>(thought.line.size());
  }
  return lines;
}

std::vector<Thought> Book::sound_lines(const Board& board) const {
  // The first moves choose an opening, and may give a little away for variety. Later ones may not,
  // and the further a position is from even, the less there is to give.
  constexpr int kFirstMargin = 18;
  constexpr int kLaterMargin = 7;
  constexpr int kScoreForPoint = 6;
  std::vector<Thought> found = lines(board);
  if (found.empty()) return found;
  const int plies = positions_[find(board).value_or(0)].plies;
  const int best = found[0].score;
  const int margin = (plies < board.info().ladder.opening_plies ? kFirstMargin : kLaterMargin) -
                     std::abs(best) / kScoreForPoint;
  std::erase_if(found,
                [&](const Thought& line) { return line.score < best - std::max(margin, 0); });
  return found;
}

std::unique_ptr<Player> with_book(std::unique_ptr<Player> player, SharedBook book) {
  return std::make_unique<BookPlayer>(std::move(player), std::move(book));
}

}  // namespace kingmaker
