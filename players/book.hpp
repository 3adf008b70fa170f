// Opening books: what deep searches made of the first positions of a game for two.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/rules.hpp"
#include "io/files.hpp"

namespace kingmaker {

/// Positions, linked by moves. Each has a search of all its other moves, so minimax gives every
/// position a value that overlooks none. The first is the start of the game.
class Book {
 public:
  static constexpr size_t kMostPositions = 2'000'000;
  /// No way to a position is longer, which bounds the recursion over a book.
  static constexpr int kMostPlies = 200;

  /// A move, and what comes of it.
  struct Choice {
    int move = 0;
    int score = 0;  ///< For the mover.
    Value value{};
    bool proven = false;
    int next = -1;  ///< The position that it leads to, if the book has that.
  };

  /// A move in a position of the book.
  struct Way {
    int from = -1;
    int move = 0;

    bool operator==(const Way&) const = default;
  };

  struct Position {
    int mover = 0;
    Way way{};      ///< The first to it that was found.
    int plies = 0;  ///< From the start, by those ways.
    std::vector<Choice> links{};
    /// The best of the other moves, if there are any. At the end of a game it is the result.
    std::optional<Choice> rest{};
    Choice best{};
  };

  /// How it was searched.
  struct Source {
    std::string player;  ///< Without options.
    uint64_t nodes = 0;  ///< Of its last search.
    bool learned = false;
  };

  Book(SharedRules rules, Source source) : source(std::move(source)), rules_(std::move(rules)) {}

  /// Throws if the file is damaged, or is for another variant.
  static Book load(const SharedRules& rules, const Path& path);
  /// Null for a variant that has none.
  static std::shared_ptr<const Book> shipped(const SharedRules& rules);
  void save(const Path& path) const;

  const std::vector<Position>& positions() const { return positions_; }
  std::optional<int> find(const Board& board) const;
  std::unique_ptr<Board> board(int position) const;

  /// Adds a position, to which `way` is then to be linked. The first has no way.
  int add(const Board& board, const std::optional<Choice>& rest, Way way);
  /// `rest` is the best of the moves that are then left. Values wait for back_up().
  void link(Way way, int to, const std::optional<Choice>& rest);
  /// Endless repetition counts as a draw.
  void back_up();

  /// The moves that it has judged in a position, best first. Empty for one that it lacks.
  std::vector<Thought> lines(const Board& board) const;
  /// The first of those, among which a player may choose.
  std::vector<Thought> sound_lines(const Board& board) const;

  Source source;

 private:
  class Reader;

  SharedRules rules_;
  std::vector<Position> positions_;
  std::unordered_map<uint64_t, int> by_key_;
};

using SharedBook = std::shared_ptr<const Book>;

/// Plays a sound move of the book at random, and leaves other positions to `player`, as well as
/// those that the game has had before. In analysis it searches, and the book overrules a search
/// that has seen less.
std::unique_ptr<Player> with_book(std::unique_ptr<Player> player, SharedBook book);

}  // namespace kingmaker
