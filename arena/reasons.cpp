#include "arena/reasons.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arena/best_play.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

/// Of a line that a person can be expected to follow.
constexpr size_t kMostPlies = 10;

/// What one seat and its rivals have on the board.
struct Stock {
  int own = 0;
  int rival = 0;
  int own_kings = 0;

  Stock(const Board& board, int seat) {
    for (const Drawing::Piece& piece : board.drawing().pieces) {
      ++(piece.seat == seat ? own : rival);
      own_kings += piece.seat == seat && piece.kind > 0 ? 1 : 0;
    }
  }

  int lead() const { return own - rival; }
};

/// The same once the captures that are due have been made.
Stock settled(const Board& board, const std::vector<int>& line, int seat) {
  const auto ahead = board.clone();
  for (size_t ply = 0; ply < line.size() && ahead->must_capture(); ++ply) ahead->play(line[ply]);
  return {*ahead, seat};
}

std::string moves_text(const Board& board, std::vector<int> line, size_t plies) {
  line.resize(std::min(line.size(), plies));
  return join(board.line_texts(line), " ");
}

/// "19-16 12x19 23x7, which takes 2 pieces for 1", if the line brings `seat` more than `usual` by
/// captures, and keeps it. Otherwise empty.
std::string shot_in(const Board& board, const std::vector<int>& line, int seat, int usual) {
  constexpr size_t kPliesToKeep = 6;  // later, the winner may give it back for something better
  const Stock first(board, seat);
  const auto ahead = board.clone();
  std::string text;
  bool captured = false;
  for (size_t plies = 1, last = kMostPlies; plies <= std::min(line.size(), last); ++plies) {
    captured = captured || (ahead->must_capture() && ahead->mover() == seat);
    ahead->play(line[plies - 1]);
    if (!captured || ahead->must_capture()) continue;
    const Stock now(*ahead, seat);
    if (now.lead() <= usual && !text.empty()) return "";
    if (now.lead() <= std::max(usual, first.lead()) || !text.empty()) continue;
    last = plies + kPliesToKeep;
    const int taken = first.rival - now.rival;
    const int given = first.own - now.own;
    text = fmt::format("{}, which {}{}", moves_text(board, line, plies),
                       given > 0    ? fmt::format("takes {} pieces for {}", taken, given)
                       : taken == 1 ? "wins a piece"
                                    : fmt::format("wins {} pieces", taken),
                       now.own_kings > first.own_kings ? " and crowns" : "");
  }
  return text;
}

/// The line, if it is short and ends the game with a win for `seat`.
std::string finish_in(const Board& board, const Thought& thought, int seat) {
  const auto ahead = board.clone();
  for (const int move : thought.line) ahead->play(move);
  if (!thought.proven || thought.line.empty() || thought.line.size() > kMostPlies ||
      !ahead->outcome().won_by(seat))
    return "";
  return moves_text(board, thought.line, kMostPlies) + ", which wins the game";
}

std::string tactics_text(const Board& board, const Board& after, const Thought& best,
                         const Thought& reply) {
  const int seat = board.mover();
  const int rival = (seat + 1) % board.info().seats();
  std::string allowed = shot_in(after, reply.line, rival, settled(board, best.line, rival).lead());
  if (allowed.empty()) allowed = finish_in(after, reply, rival);
  if (!allowed.empty()) return fmt::format("It allows {}.", allowed);
  const int usual = std::max(Stock(board, seat).lead(), settled(after, reply.line, seat).lead());
  std::string missed = shot_in(board, best.line, seat, usual);
  if (missed.empty()) missed = finish_in(board, best, seat);
  return missed.empty() ? "" : fmt::format("It misses {}.", missed);
}

std::string result_text(const BestPlay& was, const BestPlay& is, int seat) {
  constexpr float kProbably = 0.7F;
  if (std::min(was.certainty(), is.certainty()) < kProbably || was.outcome() == is.outcome() ||
      was.outcome().lost_by(seat) || is.outcome().won_by(seat))
    return "";
  return fmt::format("It {}lets the {} slip, to a {}.", was.proven && is.proven ? "" : "probably ",
                     word_for(was.outcome(), seat), word_for(is.outcome(), seat));
}

}  // namespace

std::vector<std::string> book_moves_instead(const Board& board, int move, const Book& book) {
  const std::vector<Thought> sound = book.sound_lines(board);
  if (std::ranges::count(sound, move, &Thought::move) > 0) return {};
  std::vector<std::string> moves(sound.size());
  std::ranges::transform(sound, moves.begin(),
                         [&](const Thought& line) { return board.move_text(line.move); });
  return moves;
}

std::string reason_against(const Board& board, int move, const Thought& best, const Thought& reply,
                           const Book* book) {
  const auto after = board.clone();
  after->play(move);
  const int seat = board.mover();
  const BestPlay was = best_play(best, board).value_or(BestPlay());
  const BestPlay is = best_play(reply, *after).value_or(BestPlay());
  const bool leaves = book != nullptr && !book_moves_instead(board, move, *book).empty();
  const std::string tactics = tactics_text(board, *after, best, reply);
  std::vector<std::string> parts{leaves ? "It leaves the book." : "", tactics,
                                 result_text(was, is, seat)};
  if (tactics.empty() && !is.proven && !reply.line.empty()) {
    constexpr size_t kPliesShown = 4;
    const int seats = board.info().seats();
    parts.push_back(fmt::format("After {} the expected score is {:.0f}%, down from {:.0f}%.",
                                moves_text(*after, reply.line, kPliesShown),
                                100 * is.quick.share(seat, seats),
                                100 * was.quick.share(seat, seats)));
  }
  std::erase(parts, "");
  return parts.empty() ? "It makes a proven result of a game that was still open."
                       : join(parts, " ");
}

}  // namespace kingmaker
