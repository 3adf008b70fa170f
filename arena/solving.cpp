#include "arena/solving.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "arena/best_play.hpp"
#include "engine/random.hpp"
#include "io/threads.hpp"
#include "players/relay.hpp"

namespace kingmaker {
namespace {

/// The player's answer beside the right ones, whether or not it is among them.
Miss attempt(const Board& board, const Problem& problem, Player& player, Limits limits) {
  limits.analyse = problem.best.empty();
  const Thought thought = player.think(board, limits);
  Miss attempt{problem.set, problem.line, board.fen(), board.move_text(thought.move), {}};
  attempt.saved_fen = board.saved_fen();
  for (const int move : problem.best) attempt.right.push_back(board.move_text(move));
  if (!problem.best.empty()) return attempt;
  const std::optional<BestPlay> verdict = best_play(thought, board);
  if (!verdict) {
    throw UsageError("the problem on line {} asks for a result, and this player gives only moves",
                     problem.line);
  }
  attempt.answer = word_for(verdict->outcome(), board.mover());
  attempt.proven = thought.proven;
  attempt.right = {word_for(problem.result.value_or(Outcome::draw()), board.mover())};
  return attempt;
}

}  // namespace

SolveReport solve_problems(const Rules& rules, const Entrant& entrant,
                           std::span<const Problem> problems, uint64_t seed,
                           const std::atomic<bool>* stop, const Notices& notices) {
  std::vector<std::optional<Miss>> attempts(problems.size());
  std::atomic<size_t> next = 0;
  std::mutex telling;
  const bool relayed = entrant.games_at_once > 1;
  const int threads = std::min(relayed ? entrant.games_at_once : available_threads(),
                               static_cast<int>(problems.size()));
  (relayed ? run_in_relay : run_workers)(threads, stop, [&](const std::atomic<bool>& over) {
    const auto player = entrant.make();
    Limits limits = entrant.limits;
    limits.stop = &over;
    for (size_t index = next++; index < problems.size(); index = next++) {
      player->new_game(substream(seed, index));
      Miss made = attempt(*problems[index].position.board(rules), problems[index], *player, limits);
      if (over || (stop != nullptr && *stop)) return;  // `over` follows a moment later
      attempts[index] = std::move(made);
      const std::scoped_lock lock(telling);
      notices.progress(fmt::format("{}/{} positions", index + 1, problems.size()));
    }
  });
  notices.progress("");
  SolveReport report{{entrant.name}};
  std::map<std::string, size_t> places;
  for (const std::optional<Miss>& made : attempts) {
    if (!made) continue;
    const auto [place, is_new] = places.emplace(made->set, places.size());
    if (is_new) report.sets.push_back({made->set});
    const bool missed = std::ranges::count(made->right, made->answer) == 0;
    const auto add_to = [missed](ErrorCount& count) {
      ++count.positions;
      count.errors += missed ? 1 : 0;
    };
    add_to(report.total);
    add_to(report.sets[place->second]);
    if (made->proven) add_to(report.proven);
    if (missed) report.misses.push_back(*made);
  }
  return report;
}

SolveReport solve(const SolveRequest& request, const Notices& notices) {
  const PlayerSpec spec = PlayerSpec::parse(request.player, notices, request.guests);
  const SharedRules rules = choose_rules(request.game, {spec});
  const std::vector<Problem> problems =
      read_problems(rules, request.file, request.encoding, notices);
  return solve_problems(*rules, make_entrant(spec, rules, {.seconds = 0.01}, notices), problems,
                        request.seed, request.stop, notices);
}

}  // namespace kingmaker
