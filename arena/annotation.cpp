#include "arena/annotation.hpp"

#include "arena/best_play.hpp"
#include "arena/reasons.hpp"
#include "engine/search/fast_math.hpp"
#include "io/text.hpp"
#include "records/move_tree.hpp"

namespace kingmaker {
namespace {

using Kind = RecordItem::Kind;

/// A short search sees only part of what a quiet mistake costs.
constexpr float kSuspectCost = 0.06F;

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

/// Marks a move by the expected score that it gives away, in a quick game or with best play. A
/// change of the result is worth a half. Empty for a player without an opinion.
std::optional<Remark> remark_on(const Board& earlier, const Thought& before, const Board& board,
                                const Thought& after) {
  const std::optional<BestPlay> was = best_play(before, earlier);
  const std::optional<BestPlay> is = best_play(after, board);
  if (!was || !is) return std::nullopt;
  const int seat = earlier.mover();
  const int seats = board.info().seats();
  Remark remark{0, was->quick, is->quick, "", earlier.move_text(before.move), seat};
  if (earlier.by_chance()) return Remark{0, was->quick, is->quick, "", "", seat};
  const float quick = was->quick.share(seat, seats) - is->quick.share(seat, seats);
  const float best = was->chances.share(seat, seats) - is->chances.share(seat, seats);
  remark.cost = (best + quick) / 2;
  if (board.history().back() != before.move && (quick >= 0.1F || best >= 0.2F))
    remark.mark = quick >= 0.25F || best >= 0.4F ? "??" : "?";
  return remark;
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
                const std::function<void(const Remark&)>& on_move, const AnnotationStyle& style) {
  limits.analyse = true;
  player.new_game(record.number);
  const auto judge = [&](const Board& board, int times = 1) {
    Limits longer = limits;
    longer.nodes *= times;
    longer.seconds *= times;
    return board.move_count() > 0 ? player.think(board, longer)
                                  : Thought{.value = Value::of(board.outcome()), .proven = true};
  };
  Review review;
  MoveTree tree(rules, record);
  auto board = tree.board(MoveTree::kRoot);
  std::optional<Thought> current;
  int turn = -1;
  int round = 0;
  int last_seat = kMaxSeats;
  bool in_book = style.book != nullptr;
  for (const MoveTree::Id id : tree.line()) {
    const RecordItem item = tree.node(id).step;
    ++turn;
    if (item.kind == Kind::kSetUp) {
      board = tree.board(id);
      current.reset();
      continue;
    }
    Thought before = current ? *current : judge(*board);
    const auto earlier = board->clone();
    const int move = board->parse_move(item.text);
    board->play(move);
    current = judge(*board);
    std::optional<Remark> made = remark_on(*earlier, before, *board, *current);
    if (made && (!made->mark.empty() || made->cost >= kSuspectCost) && style.second_look > 1 &&
        earlier->move_count() > 1) {
      current = judge(*board, style.second_look);
      before = judge(*earlier, style.second_look);
      made = remark_on(*earlier, before, *board, *current);
    }
    const bool chosen = earlier->move_count() > 1 && !earlier->by_chance();
    review.choices += chosen ? 1 : 0;
    review.agreed += chosen && move == before.move ? 1 : 0;
    const bool opens_round = item.seat < std::exchange(last_seat, item.seat);
    round += opens_round ? 1 : 0;
    if (!made) continue;
    Remark& remark = *made;
    remark.turn = turn;
    remark.label =
        fmt::format("{}{} {}", round, opens_round && item.seat == 0 ? "." : "...", item.text);
    if (in_book && !style.book->find(*board)) {
      remark.book = book_moves_instead(*earlier, move, *style.book);
      in_book = false;
    }
    const bool mistake = !remark.mark.empty();
    if (mistake) remark.reason = reason_against(*earlier, move, before, *current, style.book);
    if (item.mark.empty()) tree.mark(id, remark.mark);
    if (on_move) on_move(remark);
    if (mistake || style.all_figures) tree.comment(id, chances_text(remark.after, rules->info()));
    if (!mistake) continue;
    tree.comment(id, remark.reason);
    add_better_line(tree, id, *earlier, before, remark.before);
    ++review.mistakes;
  }
  record = tree.record();
  return review;
}

std::vector<Remark> deciding_moves(std::vector<Remark> remarks, int seat) {
  constexpr size_t kFew = 3;
  std::erase_if(remarks, [&](const Remark& each) {
    return each.mark.empty() || (seat >= 0 && each.seat != seat);
  });
  std::ranges::stable_sort(remarks, std::greater(), &Remark::cost);
  remarks.resize(std::min(remarks.size(), kFew));
  std::ranges::sort(remarks, {}, &Remark::turn);
  return remarks;
}

std::vector<Thought> best_lines(Player& player, const Board& board, int count, Limits limits) {
  std::vector<Thought> lines;
  while (std::ssize(lines) < (board.by_chance() ? 1 : count)) {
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
  std::vector<float> priors(board.move_count());
  if (board.by_chance()) {
    for (int roll = 0; float& prior : priors) prior = static_cast<float>(board.probability(roll++));
    return priors;
  }
  Query query;
  board.describe(query);
  network.evaluate({&query, 1});
  std::copy_n(query.logits.begin(), priors.size(), priors.begin());
  softmax(priors);
  return priors;
}

}  // namespace kingmaker
