#include "arena/annotate.hpp"

#include <fmt/format.h>

#include "io/text.hpp"
#include "records/move_tree.hpp"

namespace kingmaker {
namespace {

using Kind = RecordItem::Kind;

/// Adds the player's line as an alternative to the move of `id`.
void add_better_line(MoveTree& tree, MoveTree::Id id, const Board& before, const Thought& thought,
                     const Value& value) {
  constexpr size_t kMostPlies = 8;
  std::vector<std::string> moves = before.line_texts(thought.line);
  moves.resize(std::min(moves.size(), kMostPlies));
  MoveTree::Id at = tree.node(id).parent;
  for (const std::string& move : moves) at = tree.play(at, move);
  tree.comment(at, chances_text(value, before.info()));
}

}  // namespace

std::string chances_text(const Value& value, const GameInfo& game) {
  std::vector<std::string> parts;
  for (int seat = 0; seat < game.seats(); ++seat) {
    if (seat == 1 && game.seats() == 2)
      parts.push_back(fmt::format("draw {:.0f}%", 100 * value.draw));
    parts.push_back(fmt::format("{} {:.0f}%", game.seat_names[seat], 100 * value.win[seat]));
  }
  return join(parts, ", ");
}

Review annotate(GameRecord& record, const Rules& rules, Player& player, Limits limits,
                const std::function<void(const Remark&)>& on_move) {
  const int seats = rules.info().seats();
  limits.analyse = true;
  player.new_game(record.number);
  const auto judge = [&](const Board& board) {
    return board.move_count() > 0 ? player.think(board, limits)
                                  : Thought{.value = Value::of(board.outcome())};
  };
  Review review;
  // The tree needs the rules only during this call.
  MoveTree tree(SharedRules(SharedRules(), &rules), record);
  auto board = tree.board(MoveTree::kRoot);
  std::optional<Thought> current;
  int turn = -1;
  for (const MoveTree::Id id : tree.line()) {
    const RecordItem item = tree.node(id).step;
    ++turn;
    if (item.kind == Kind::kSetUp) {
      board = tree.board(id);
      current.reset();
      continue;
    }
    const Thought before = current ? *current : judge(*board);
    const auto earlier = board->clone();
    const int move = board->parse_move(item.text);
    board->play(move);
    current = judge(*board);
    review.choices += earlier->move_count() > 1 ? 1 : 0;
    review.agreed += earlier->move_count() > 1 && move == before.move ? 1 : 0;
    if (!before.value || !current->value) continue;
    const float loss =
        before.value->share(item.seat, seats) - current->value->share(item.seat, seats);
    const bool mistake = move != before.move && loss >= kMistakeLoss;
    const std::string mark = !mistake ? "" : loss >= kBlunderLoss ? "??" : "?";
    if (item.mark.empty()) tree.mark(id, mark);
    if (on_move)
      on_move({turn, *before.value, *current->value, mark, earlier->move_text(before.move)});
    tree.comment(id, chances_text(*current->value, rules.info()));
    if (mistake) add_better_line(tree, id, *earlier, before, *before.value);
    review.mistakes += mistake ? 1 : 0;
  }
  record = tree.record();
  return review;
}

}  // namespace kingmaker
