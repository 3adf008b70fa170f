#include "arena/annotation.hpp"

#include "arena/best_play.hpp"
#include "engine/search/fast_math.hpp"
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

/// By the expected score that a move gives away, in a quick game or with best play. A change of
/// the result is worth a half.
std::string mark_for(const BestPlay& before, const BestPlay& after, int seat, int seats) {
  const float quick = before.quick.share(seat, seats) - after.quick.share(seat, seats);
  const float best = before.chances.share(seat, seats) - after.chances.share(seat, seats);
  if (quick >= 0.25F || best >= 0.4F) return "??";
  return quick >= 0.1F || best >= 0.2F ? "?" : "";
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

Review annotate(GameRecord& record, const SharedRules& rules, Player& player, Limits limits,
                const std::function<void(const Remark&)>& on_move) {
  limits.analyse = true;
  player.new_game(record.number);
  const auto judge = [&](const Board& board) {
    return board.move_count() > 0 ? player.think(board, limits)
                                  : Thought{.value = Value::of(board.outcome()), .proven = true};
  };
  Review review;
  MoveTree tree(rules, record);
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
    const std::optional<BestPlay> was = best_play(before, rules->info());
    const std::optional<BestPlay> is = best_play(*current, rules->info());
    if (!was || !is) continue;
    const std::string mark =
        move == before.move ? "" : mark_for(*was, *is, item.seat, rules->info().seats());
    const bool mistake = !mark.empty();
    if (item.mark.empty()) tree.mark(id, mark);
    if (on_move) on_move({turn, was->quick, is->quick, mark, earlier->move_text(before.move)});
    tree.comment(id, chances_text(is->quick, rules->info()));
    if (mistake) add_better_line(tree, id, *earlier, before, was->quick);
    review.mistakes += mistake ? 1 : 0;
  }
  record = tree.record();
  return review;
}

std::vector<Thought> best_lines(Player& player, const Board& board, int count, Limits limits) {
  std::vector<Thought> lines;
  while (std::ssize(lines) < count) {
    lines.push_back(player.think(board, limits));
    limits.excluded.push_back(lines.back().move);
  }
  // Searches of different depths can disagree on the order.
  std::ranges::stable_sort(lines, std::greater(), &Thought::score);
  return lines;
}

std::vector<float> priors_of(const PlayerSpec& spec, const Board& board) {
  const EvaluatorSource network = network_of(spec, board.info());
  return network ? priors_of(*network(), board) : std::vector<float>();
}

std::vector<float> priors_of(Evaluator& network, const Board& board) {
  Query query;
  board.describe(query);
  network.evaluate({&query, 1});
  std::vector<float> priors(query.logits.begin(), query.logits.begin() + board.move_count());
  softmax(priors);
  return priors;
}

}  // namespace kingmaker
