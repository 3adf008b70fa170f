#include "arena/analysis.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "engine/search/fast_math.hpp"
#include "io/text.hpp"
#include "records/pdn/game_file.hpp"
#include "records/pdn/pdn_file.hpp"

namespace kingmaker {
namespace {

/// The game of a file's first record, unless the user or the player says which.
SharedRules rules_for_file(const GameChoice& choice, const PlayerSpec& spec,
                           const GamesToAnalyse& games) {
  SharedRules rules = choose_rules(choice, {spec});
  if (spec.model || choice.game || !std::filesystem::is_regular_file(games.file)) return rules;
  const auto first = PdnFile(games.file, rules, Replayer::kAnyGame, games.encoding).next();
  return first && first->replay.rules ? first->replay.rules : rules;
}

/// The players of one game, one for each thread.
struct Analysts {
  explicit Analysts(Entrant chosen) : entrant(std::move(chosen)), players(entrant.make) {}

  Entrant entrant;
  tbb::enumerable_thread_specific<std::unique_ptr<Player>> players;
};

}  // namespace

PositionAnalysis analyse_position(const AnalysisRequest& request, std::string_view fen,
                                  const Notices& notices) {
  const PlayerSpec spec = PlayerSpec::parse(request.player, notices);
  const SharedRules rules = choose_rules(request.game, {spec});
  auto board = rules->board(fen);
  if (board->outcome().finished())
    throw Error("the game is over in this position: {}",
                result_text(board->outcome(), rules->info()));
  const Entrant entrant = make_entrant(spec, rules, {.seconds = 1}, notices);
  const auto player = entrant.make();
  player->new_game(request.seed);
  Limits limits = entrant.limits;
  limits.analyse = true;
  limits.stop = request.stop;
  limits.on_progress = [&](const Thought& thought) {
    notices.progress(
        fmt::format("depth {}: {}", thought.depth, join(board->line_texts(thought.line), " ")));
  };
  Thought thought = player->think(*board, limits);
  notices.progress("");
  return {std::move(board), std::move(thought)};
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

GamesAnalysis analyse_games(const AnalysisRequest& request, const GamesToAnalyse& games,
                            const Notices& notices) {
  struct Job {
    GameRecord record;
    SharedRules rules{};
    Analysts* analysts = nullptr;
    Review review{};
    bool finished = false;
  };
  const PlayerSpec spec = PlayerSpec::parse(request.player, notices);
  const SharedRules rules = rules_for_file(request.game, spec, games);
  std::map<std::string, Analysts> by_game;
  const auto analysts_of = [&](const SharedRules& game) {
    const std::string label = game->info().label();
    if (!by_game.contains(label))
      by_game.emplace(label, make_entrant(spec, game, {.seconds = 0.01}, notices));
    return &by_game.at(label);
  };
  const Entrant& entrant = analysts_of(rules)->entrant;
  if (same_file(games.file, games.out)) throw UsageError("--out must not be the file that is read");
  PdnFile file(games.file, choose_rules(request.game, {spec}),
               spec.model ? Replayer::kOnlyTheseRules : Replayer::kAnyGame, games.encoding);
  std::optional<GameFile> out;
  if (!games.out.empty()) out.emplace(games.out);
  Limits limits = entrant.limits;
  limits.stop = request.stop;
  GamesAnalysis tally;
  int64_t left = games.most;

  const auto read = [&](tbb::flow_control& flow) {
    auto game = left-- > 0 && !limits.stopped() ? file.next(notices) : std::nullopt;
    if (!game) flow.stop();
    Job job = game ? Job{std::move(game->record), game->replay.rules} : Job{};
    try {
      if (game && !job.record.fault) job.analysts = analysts_of(job.rules);
    } catch (const Error& error) {
      job.record.fault = Fault{job.record.line, error.what()};
    }
    return job;
  };
  const auto review = [&](Job job) {
    if (!job.record.fault)
      job.review = annotate(job.record, *job.rules, *job.analysts->players.local(), limits);
    job.finished = !limits.stopped();
    return job;
  };
  const auto write = [&](Job job) {
    if (!job.finished) return;
    if (job.record.fault) {
      ++tally.bad_games;
      return games.on_bad_game(describe_fault(job.record));
    }
    ++tally.games;
    tally.review += job.review;
    if (job.record.tag("Annotator").empty())
      job.record.set_tag("Annotator", "Kingmaker, " + entrant.name);
    if (out) out->add(job.record);
    games.on_game(job.record);
  };
  using Mode = tbb::filter_mode;
  tbb::parallel_pipeline(4 * static_cast<size_t>(tbb::this_task_arena::max_concurrency()),
                         tbb::make_filter<void, Job>(Mode::serial_in_order, read) &
                             tbb::make_filter<Job, Job>(Mode::parallel, review) &
                             tbb::make_filter<Job, void>(Mode::serial_in_order, write));
  if (tally.games == 0 && !limits.stopped())
    throw Error("{} holds no legal games of {}", games.file.string(), rules->info().label());
  return tally;
}

}  // namespace kingmaker
