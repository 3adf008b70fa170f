#include "records/move_tree.hpp"

#include <algorithm>
#include <utility>

#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

using Kind = RecordItem::Kind;

void append(RecordLine& items, const RecordLine& more) {
  items.insert(items.end(), more.begin(), more.end());
}

}  // namespace

MoveTree::MoveTree(SharedRules rules, GameRecord record)
    : rules_(std::move(rules)), heading_(std::move(record)), nodes_(1) {
  nodes_[kRoot].step.text = heading_.tag("FEN");
  read_line(std::exchange(heading_.items, {}), kRoot, /*is_variation=*/false);
}

MoveTree::Id MoveTree::attach(Id parent, RecordItem step, bool as_alternative) {
  const auto id = static_cast<Id>(nodes_.size());
  nodes_.push_back({.step = std::move(step), .parent = parent});
  if (as_alternative) {
    nodes_[parent].alternatives.push_back(id);
  } else {
    nodes_[parent].next = id;
  }
  return id;
}

/// A variation is an alternative to the move before it, or where there is none, to the one after.
void MoveTree::read_line(RecordLine items, Id from, bool is_variation) {
  Id at = from;
  RecordLine waiting;  // notes that belong to the move to come
  bool prefacing = is_variation;
  for (RecordItem& item : items) {
    if (item.kind == Kind::kVariation) {
      read_line(std::move(item.variation),
                nodes_[at].step.kind == Kind::kMove ? nodes_[at].parent : at, true);
      prefacing = true;
    } else if (item.is_turn()) {
      at = attach(at, std::move(item), is_variation && at == from);
      nodes_[at].preface = std::exchange(waiting, {});
      prefacing = false;
    } else {
      (prefacing ? waiting : nodes_[at].notes).push_back(std::move(item));
    }
  }
  append(nodes_[at].notes, waiting);
}

const MoveTree::Node& MoveTree::node(Id id) const {
  if (id < 0 || id >= std::ssize(nodes_) || (id != kRoot && nodes_[id].parent == kNone))
    throw Error("the game has no move number {}", id);
  return nodes_[id];
}

std::vector<MoveTree::Id> MoveTree::children(Id id) const {
  std::vector<Id> ids = node(id).alternatives;
  if (nodes_[id].next != kNone) ids.insert(ids.begin(), nodes_[id].next);
  return ids;
}

std::vector<size_t> MoveTree::path_to(Id id) const {
  std::vector<size_t> places;
  for (; id != kRoot; id = nodes_[id].parent) {
    const std::vector<Id> siblings = children(node(id).parent);
    places.push_back(std::ranges::find(siblings, id) - siblings.begin());
  }
  std::ranges::reverse(places);
  return places;
}

std::vector<MoveTree::Id> MoveTree::line(Id from) const {
  std::vector<Id> ids;
  for (Id id = node(from).next; id != kNone; id = nodes_[id].next) ids.push_back(id);
  return ids;
}

std::unique_ptr<Board> MoveTree::board(Id id) const {
  std::vector<Id> moves;
  for (; node(id).step.kind == Kind::kMove; id = nodes_[id].parent) moves.push_back(id);
  auto board = rules_->board(nodes_[id].step.text);
  std::ranges::reverse(moves);
  for (const Id move : moves) advance(board, move);
  return board;
}

void MoveTree::advance(std::unique_ptr<Board>& board, Id id) const {
  const RecordItem& step = node(id).step;
  if (step.kind == Kind::kMove) return board->play(board->parse_move(step.text));
  board = rules_->board(step.text);
}

MoveTree::Id MoveTree::play(Id at, std::string_view move) {
  const auto before = board(at);
  const std::string text = before->move_text(before->parse_move(move));
  for (const Id child : children(at)) {
    if (nodes_[child].step.text == text) return child;
  }
  const RecordItem step{.kind = Kind::kMove, .text = text, .seat = before->mover()};
  const std::vector<Id> main = line();
  const bool ends_game = heading_.is_finished() && at == (main.empty() ? kRoot : main.back());
  if (ends_game && nodes_[at].step.kind == Kind::kMove) return play(repetition_of(at), text);
  return attach(at, step, ends_game || nodes_[at].next != kNone);
}

/// PDN has no other way to write a variation after a game's last move than to repeat that move.
MoveTree::Id MoveTree::repetition_of(Id id) {
  const Id parent = nodes_[id].parent;
  const RecordItem step{
      .kind = Kind::kMove, .text = nodes_[id].step.text, .seat = nodes_[id].step.seat};
  for (const Id other : nodes_[parent].alternatives) {
    if (nodes_[other].step.text == step.text) return other;
  }
  return attach(parent, step, /*as_alternative=*/true);
}

void MoveTree::comment(Id id, std::string text) {
  edit(id).notes.push_back({Kind::kComment, std::move(text)});
}

void MoveTree::rewrite(Id id, RecordLine Node::*place, std::string_view text) {
  RecordLine& notes = edit(id).*place;
  std::erase_if(notes, [](const RecordItem& item) { return item.kind == Kind::kComment; });
  if (!trim(text).empty()) notes.push_back({Kind::kComment, std::string(text)});
}

void MoveTree::clear_glyphs(Id id) {
  std::erase_if(edit(id).notes, [](const RecordItem& item) { return item.kind == Kind::kGlyph; });
}

void MoveTree::mark(Id id, std::string mark) {
  if (node(id).step.kind != Kind::kMove) throw Error("only a move can have a mark");
  if (mark.size() > 4 || mark.find_first_not_of("!?*") != std::string::npos)
    throw UsageError("a mark is made of ! ? and *, unlike '{}'", excerpt(mark));
  nodes_[id].step.mark = std::move(mark);
}

void MoveTree::promote(Id id) {
  while (id != kRoot && nodes_[node(id).parent].next == id) id = nodes_[id].parent;
  if (id == kRoot) return;
  Node& parent = nodes_[nodes_[id].parent];
  std::erase(parent.alternatives, id);
  if (parent.next != kNone) parent.alternatives.insert(parent.alternatives.begin(), parent.next);
  parent.next = id;
}

void MoveTree::make_main(Id id) {
  for (; id != kRoot; id = nodes_[id].parent) {
    if (nodes_[node(id).parent].next != id) promote(id);
  }
}

void MoveTree::remove(Id id) {
  if (id == kRoot) throw Error("the first position cannot be removed");
  Node& parent = nodes_[node(id).parent];
  std::erase(parent.alternatives, id);
  if (parent.next == id) {
    parent.next = kNone;
    if (!parent.alternatives.empty()) promote(parent.alternatives[0]);
  }
  for (std::vector<Id> doomed{id}; !doomed.empty();) {
    const Node gone = std::exchange(nodes_[doomed.back()], {});
    doomed.pop_back();
    doomed.insert(doomed.end(), gone.alternatives.begin(), gone.alternatives.end());
    if (gone.next != kNone) doomed.push_back(gone.next);
  }
}

void MoveTree::write_alternatives(Id id, RecordLine& items) const {
  for (const Id alternative : nodes_[id].alternatives)
    write_line(alternative, true, items.emplace_back(RecordItem{Kind::kVariation}).variation);
}

void MoveTree::write_line(Id first, bool is_variation, RecordLine& items) const {
  for (Id id = first; id != kNone; id = nodes_[id].next) {
    const Node& at = nodes_[id];
    append(items, at.preface);
    if (id != kRoot) items.push_back(at.step);
    append(items, at.notes);
    if (at.step.kind == Kind::kMove && !(is_variation && id == first))
      write_alternatives(at.parent, items);
    // These have no move to stand behind.
    if (at.next == kNone || nodes_[at.next].step.kind != Kind::kMove) write_alternatives(id, items);
  }
}

GameRecord MoveTree::record() const {
  GameRecord record = heading_;
  write_line(kRoot, false, record.items);
  return record;
}

}  // namespace kingmaker
