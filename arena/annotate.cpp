#include "arena/annotate.hpp"

#include <fmt/format.h>

#include "engine/text.hpp"

namespace kingmaker {
namespace {

using Kind = RecordItem::Kind;

RecordItem better_line(const Board& before, const Thought& thought, const Value& value) {
  constexpr size_t kMostPlies = 8;
  RecordItem item{Kind::kVariation};
  const auto board = before.clone();
  for (const int move : thought.line) {
    if (item.variation.size() == kMostPlies) break;
    item.variation.push_back(
        {.kind = Kind::kMove, .text = board->move_text(move), .seat = board->mover()});
    board->play(move);
  }
  item.variation.push_back({Kind::kComment, chances_text(value, before.info())});
  return item;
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
  RecordLine annotated;
  auto board = rules.board(record.tag("FEN"));
  std::optional<Thought> current;
  int turn = -1;
  for (RecordItem& item : record.items) {
    annotated.push_back(item);
    if (item.kind == Kind::kSetUp) {
      ++turn;
      board = rules.board(item.text);
      current.reset();
    }
    if (item.kind != Kind::kMove) continue;
    ++turn;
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
    if (item.mark.empty()) annotated.back().mark = mark;
    if (on_move)
      on_move({turn, *before.value, *current->value, mark, earlier->move_text(before.move)});
    annotated.push_back({Kind::kComment, chances_text(*current->value, rules.info())});
    if (mistake) annotated.push_back(better_line(*earlier, before, *before.value));
    review.mistakes += mistake ? 1 : 0;
  }
  record.items = std::move(annotated);
  return review;
}

}  // namespace kingmaker
