#include "arena/problem_finding.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <unordered_set>

#include "arena/annotation.hpp"
#include "arena/best_play.hpp"
#include "arena/live_game.hpp"
#include "arena/reasons.hpp"
#include "io/host.hpp"
#include "io/text.hpp"
#include "records/collection.hpp"

namespace kingmaker {
namespace {

constexpr double kSecondsForProblem = 0.2;
constexpr int kGamesOfRun = 200;
constexpr int kProblemsOfRun = 100;
constexpr size_t kGamesAtOnce = 16;

struct FoundProblem {
  uint64_t key;
  GameRecord entry;
  float prior = 0;  ///< Of the answer, by the network of a run.
};

class Finder {
 public:
  Finder(const ProblemRequest& request, const PlayerSpec& judge, const PlayerSpec& pupil,
         SharedRules rules, const Notices& notices)
      : request_(&request),
        rules_(std::move(rules)),
        judge_(make_entrant(for_analysis(judge, *rules_), rules_,
                            steady_limits(judge, rules_->info(), kSecondsForProblem), notices)),
        network_(pupil.model ? network_of(pupil, rules_->info()) : nullptr),
        players_(judge_.make) {}

  const Limits& limits() const { return judge_.limits; }

  std::vector<FoundProblem> problems_of(const GameRecord& record) {
    constexpr int kPliesOfOneIdea = 6;
    const MoveTree tree(rules_, record);
    const std::vector<bool> people = people_in(record);
    const bool personal = !request_->person.empty() || std::ranges::count(people, true) > 0;
    const std::unique_ptr<Evaluator> network = network_ ? network_() : nullptr;
    std::vector<FoundProblem> found;
    int resting = 0;
    auto board = tree.board(MoveTree::kRoot);
    for (const MoveTree::Id id : tree.line()) {
      const RecordItem& step = tree.node(id).step;
      if (step.kind == RecordItem::Kind::kMove && --resting < 0 &&
          (!personal || people[step.seat]) && board->move_count() > 1 && !board->must_capture()) {
        const auto position = rules_->board(board->saved_fen());
        const std::vector<float> priors =
            network ? priors_of(*network, *board) : std::vector<float>();
        const int tried = network
                              ? static_cast<int>(std::ranges::max_element(priors) - priors.begin())
                              : board->parse_move(step.text);
        if (const auto answer = only_move(*position, tried, personal || network)) {
          FoundProblem& added = found.emplace_back(
              FoundProblem{position->key(), {}, network ? priors[answer->move] : 0});
          added.entry = entry_of(
              *position, *answer, tried,
              network ? fmt::format("The network gives the answer {:.1f}%.", 100 * added.prior)
                      : origin_of(record));
          resting = kPliesOfOneIdea;
        }
      }
      tree.advance(board, id);
    }
    return found;
  }

 private:
  std::vector<bool> people_in(const GameRecord& record) const {
    std::vector<bool> people;
    for (const std::string& seat : rules_->info().seat_names) {
      const std::string name = lowercase(record.tag(seat));
      people.push_back(request_->person.empty()
                           ? name == "human" || name == "person"
                           : name.find(lowercase(request_->person)) != std::string::npos);
    }
    return people;
  }

  std::string origin_of(const GameRecord& record) const {
    const std::string players = players_text(record, rules_->info().seat_names);
    return fmt::format("From game {}{}{}.", record.number, players.empty() ? "" : ", ", players);
  }

  /// With this share of a full search.
  Thought think(const Board& board, double share, std::vector<int> excluded = {}) {
    Limits limits = judge_.limits;
    limits.nodes = static_cast<uint64_t>(std::ceil(share * static_cast<double>(limits.nodes)));
    limits.seconds *= limits.nodes > 0 ? 1 : share;
    limits.analyse = true;
    limits.stop = request_->stop;
    limits.excluded = std::move(excluded);
    Player& player = *players_.local();
    player.new_game(0);
    Thought thought = player.think(board, limits);
    if (!thought.value) throw UsageError("finding problems needs a player that gives chances");
    return thought;
  }

  /// Short searches turn most positions away, and each longer one has to be surer.
  std::optional<Thought> only_move(const Board& board, int tried, bool must_be_missed) {
    constexpr std::array<std::pair<double, float>, 3> kSharesAndCertainties{
        {{0.01, 0.6F}, {0.1, 0.8F}, {1, 0.9F}}};
    const int seat = board.mover();
    if (board.outcome().finished()) return {};
    Thought best;
    for (const auto& [share, certainty] : kSharesAndCertainties) {
      best = think(board, share);
      const BestPlay kept = best_play(best, board).value_or(BestPlay());
      if (kept.outcome().lost_by(seat) || kept.certainty() < certainty) return {};
      if (best.move == tried && (must_be_missed || is_obvious(board, tried))) return {};
      const Value others =
          best_play(think(board, share, {best.move}), board).value_or(BestPlay()).chances;
      if ((kept.outcome().drawn() ? others.loss(seat) : 1 - others.win[seat]) < certainty)
        return {};
    }
    return best;
  }

  /// Whether a beginner's look ahead finds it.
  bool is_obvious(const Board& board, int move) {
    Player& beginner = *beginners_.local();
    beginner.new_game(0);
    return beginner.think(board, {.depth = 2}).move == move;
  }

  GameRecord entry_of(const Board& board, const Thought& answer, int tried,
                      const std::string& origin) {
    constexpr size_t kSolutionPlies = 8;
    const GameInfo& game = rules_->info();
    const Outcome result = best_play(answer, board).value_or(BestPlay()).outcome();
    GameRecord heading;
    tag_game(heading, game);
    heading.set_tag("Result", kingmaker::result_text(result, game));
    heading.set_tag("FEN", board.saved_fen());
    heading.ending = kingmaker::result_text(result, game.seats());
    MoveTree tree(rules_, heading);
    MoveTree::Id at = MoveTree::kRoot;
    tree.comment(at, fmt::format("{} to move and {}. {}", game.seat_names[board.mover()],
                                 word_for(result, board.mover()), origin));
    std::vector<int> line = answer.line;
    line.resize(std::min(line.size(), kSolutionPlies));
    for (const std::string& move : board.line_texts(line))
      at = tree.extend(
          at, {.kind = RecordItem::Kind::kMove, .text = move, .seat = tree.board(at)->mover()});
    if (tried != answer.move) {
      const auto after = board.clone();
      after->play(tried);
      const Thought reply = after->outcome().finished()
                                ? Thought{.value = Value::of(after->outcome()), .proven = true}
                                : think(*after, 1);
      at = tree.play(MoveTree::kRoot, board.move_text(tried));
      tree.mark(at, "?");
      tree.comment(at, (network_ ? "The network's choice. " : "As played. ") +
                           reason_against(board, tried, answer, reply, nullptr));
    }
    return tree.record();
  }

  const ProblemRequest* request_;
  SharedRules rules_;
  Entrant judge_;
  EvaluatorSource network_;
  tbb::enumerable_thread_specific<std::unique_ptr<Player>> players_;
  tbb::enumerable_thread_specific<std::unique_ptr<Player>> beginners_{
      [this] { return rules_->baseline({.hash_megabytes = 1}); }};
};

/// Quick games of a network against itself, which lead where its training does.
GameRecord own_game(const SharedRules& rules, const Opening& opening, const Entrant& pupil) {
  LiveGame game(rules, opening, {});
  const auto player = pupil.make();
  player->new_game(0);
  while (!game.outcome().finished()) game.play(player->think(game.board(), pupil.limits).move, 0);
  return game.record();
}

}  // namespace

FoundProblems find_problems(const ProblemRequest& request, const Notices& notices) {
  constexpr uint64_t kNodesOfQuickGame = 100;
  const bool of_run =
      std::filesystem::is_directory(request.source) || request.source.extension() == ".safetensors";
  if (of_run && !request.person.empty()) throw UsageError("a run has no players to choose from");
  const PlayerSpec pupil =
      PlayerSpec::of_path(of_run ? request.source.string() : "shipped", notices);
  PlayerSpec judge =
      PlayerSpec::parse(request.player.empty() ? "shipped" : request.player, notices);
  SharedRules rules = choose_rules(request.game, {pupil, judge});
  if (request.player.empty() && !has_reference_model(rules->info()) && of_run) judge = pupil;

  FoundProblems found;
  std::optional<PdnFile> file;
  if (!of_run) {
    const auto first =
        request.game.game || judge.model || !std::filesystem::is_regular_file(request.source)
            ? std::nullopt
            : PdnFile(request.source, rules, Replayer::kAnyGame, request.encoding).next();
    if (first && first->replay.rules) rules = first->replay.rules;
    file.emplace(request.source, rules, Replayer::kOnlyTheseRules, request.encoding);
  }
  if (rules->info().has_chance)
    throw UsageError("{} has chance, so no move is sure to keep a result", rules->info().label());
  const int64_t games = request.games.value_or(of_run ? kGamesOfRun : INT64_MAX);
  const int64_t most = request.most.value_or(of_run ? kProblemsOfRun : INT64_MAX);
  const std::vector<Opening> openings =
      of_run ? generate_openings(*rules, static_cast<int>(games)) : std::vector<Opening>();
  const Entrant quick = of_run ? make_entrant(for_fast_games(pupil, rules->info()), rules,
                                              {.nodes = kNodesOfQuickGame}, notices)
                               : Entrant();
  Finder finder(request, judge, pupil, rules, notices);
  found.nodes = finder.limits().nodes;

  // A run's games are played by whoever takes them up.
  const auto next_games = [&] {
    std::vector<GameRecord> batch;
    while (batch.size() < kGamesAtOnce * available_threads() &&
           found.games + std::ssize(batch) < games) {
      std::optional<ReplayedGame> game = file ? file->next(notices) : std::nullopt;
      if (file ? !game : found.games + batch.size() == openings.size()) break;
      if (game && game->record.fault) {
        ++found.bad_games;
        notices.warn(describe_fault(game->record) + "; it is left out");
      } else {
        batch.push_back(game ? std::move(game->record) : GameRecord());
      }
    }
    return batch;
  };
  std::vector<FoundProblem> candidates;
  std::unordered_set<uint64_t> seen;
  while (of_run || std::ssize(candidates) < most) {
    const std::vector<GameRecord> batch = next_games();
    std::vector<std::vector<FoundProblem>> of_games(batch.size());
    parallel_for(batch.size(), [&](size_t index) {
      of_games[index] = finder.problems_of(
          of_run ? own_game(rules, openings[found.games + index], quick) : batch[index]);
    });
    if (batch.empty() || (request.stop != nullptr && *request.stop)) break;
    found.games += std::ssize(batch);
    for (std::vector<FoundProblem>& of_game : of_games) {
      for (FoundProblem& each : of_game) {
        if (seen.insert(each.key).second) candidates.push_back(std::move(each));
      }
    }
    notices.progress(fmt::format("{} problems in {} games", candidates.size(), found.games));
  }
  notices.progress("");
  if (found.games == 0 && (request.stop == nullptr || !*request.stop))
    throw Error("{} holds no legal games of {}", request.source.string(), rules->info().label());
  std::ranges::stable_sort(candidates, {}, &FoundProblem::prior);
  candidates.resize(std::min<size_t>(candidates.size(), most));
  for (FoundProblem& each : candidates) {
    each.entry.tags.insert(each.entry.tags.begin(),
                           {"Event", fmt::format("Problem {}", found.entries.size() + 1)});
    found.entries.push_back(std::move(each.entry));
  }
  return found;
}

}  // namespace kingmaker
