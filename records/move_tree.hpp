#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/rules.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker {

/// A game of any kind with its variations, nested to any depth, and its comments and marks. A node
/// is a position, and goes by a number that stays its own whatever else is added or removed.
class MoveTree {
 public:
  using Id = int;
  static constexpr Id kRoot = 0;
  static constexpr Id kNone = -1;

  struct Node {
    RecordItem step{
        RecordItem::Kind::kSetUp};  ///< The move or set-up that leads here, with its mark.
    RecordLine preface{};           ///< The comments and glyphs before it...
    RecordLine notes{};             ///< ...and after it.
    Id parent = kNone;
    Id next = kNone;                 ///< How its line goes on.
    std::vector<Id> alternatives{};  ///< Other ways to go on.
  };

  /// The record has to have been replayed, without a fault.
  MoveTree(SharedRules rules, GameRecord record);

  const SharedRules& rules() const { return rules_; }
  /// Throws for a number that is no node's, or no longer is.
  const Node& node(Id id) const;
  /// One more than the highest number that a node has had.
  Id size() const { return static_cast<Id>(nodes_.size()); }
  /// The ways to go on, that of the node's own line first.
  std::vector<Id> children(Id id) const;
  /// Each step's place among the children of the one before, from the root. Unlike the node's
  /// number, this holds in the tree that is read from record().
  std::vector<size_t> path_to(Id id) const;
  /// The nodes after `from`, to the end of its line.
  std::vector<Id> line(Id from = kRoot) const;
  std::unique_ptr<Board> board(Id id) const;
  /// Takes the board of a node's parent on to the node.
  void advance(std::unique_ptr<Board>& board, Id id) const;

  /// Plays a move, in any spelling that the game reads, and returns its node, which may have been
  /// there before. A new move goes on with a line that ends at `at`, and otherwise begins a
  /// variation. So does one after the last of a finished game, since its players never made it.
  Id play(Id at, std::string_view move);
  /// Goes on with the line that ends at `at`, by a move or a set-up that the caller has checked.
  Id extend(Id at, RecordItem step) { return attach(at, std::move(step), false); }
  /// Adds a comment after those that the node has.
  void comment(Id id, std::string text);
  /// Puts one comment, or none for an empty text, in the place of those in `notes` or `preface`.
  void rewrite(Id id, RecordLine Node::*place, std::string_view text);
  void clear_glyphs(Id id);
  /// Up to four of ! ? and *, or none.
  void mark(Id id, std::string mark);
  /// Makes the variation that holds the node the line that it was an alternative to.
  void promote(Id id);
  /// Promotes it until it is on the main line.
  void make_main(Id id);
  /// Removes the move and all that follows it. Its first alternative takes its place.
  void remove(Id id);

  /// With the tags and result that it came with.
  GameRecord record() const;

 private:
  Node& edit(Id id) { return const_cast<Node&>(node(id)); }
  Id attach(Id parent, RecordItem step, bool as_alternative);
  Id repetition_of(Id id);
  void read_line(RecordLine items, Id from, bool is_variation);
  void write_line(Id first, bool is_variation, RecordLine& items) const;
  void write_alternatives(Id id, RecordLine& items) const;

  SharedRules rules_;
  GameRecord heading_;  // the record without its items
  std::vector<Node> nodes_;
};

}  // namespace kingmaker
