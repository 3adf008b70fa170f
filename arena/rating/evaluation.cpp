#include "arena/rating/evaluation.hpp"

#include <algorithm>
#include <set>

#include "arena/match.hpp"
#include "arena/rating/kept.hpp"
#include "arena/solving.hpp"
#include "io/stopwatch.hpp"
#include "io/threads.hpp"
#include "nn/networks.hpp"
#include "players/models.hpp"
#include "players/relay.hpp"
#include "storage/run_folder.hpp"

namespace kingmaker {
namespace {

class Evaluation {
 public:
  Evaluation(const EvaluationRequest& request, const Notices& notices);

  const GameInfo& game() const { return rules_->info(); }
  const std::string& anchor() const { return ladder_.anchor; }
  int64_t games_played() const { return games_played_; }

  std::string output_stem() const;
  /// Returns false if it was stopped. The games so far are kept either way.
  bool play();
  /// Has each checkpoint try the problems, unless it is stopped first.
  void solve();
  std::vector<Rating> ratings() const;
  /// Tells each run which checkpoint to spare when it thins them, and returns the best of all.
  std::optional<Leader> mark_best() const;

 private:
  bool is_guest(const std::string& source) const { return request_.guests.contains(source); }
  /// Among the checkpoints of one source, or with no name among all that are rated.
  std::optional<Leader> leader_among(const RatingFit& fit, const std::string& source) const;
  void add_guests();
  void add_opponents();
  void recall(const Path& path);
  void save() const;
  void keep(const RunFolder& run, const std::function<void(const RunFolder&)>& write) const;

  const EvaluationRequest& request_;
  const Notices& notices_;
  SharedRules rules_;
  std::vector<std::string> sources_;
  std::vector<Checkpoint> checkpoints_;
  std::vector<std::string> runs_;
  Ladder ladder_;
  std::map<std::string, Entrant> entrants_;
  std::vector<std::string> candidates_;
  Results results_;
  std::vector<Problem> problems_;
  std::map<std::string, Estimate> error_rates_;
  std::atomic<int64_t> games_played_ = 0;
};

/// Someone else's run can be rated although nothing can be kept in it.
void Evaluation::keep(const RunFolder& run,
                      const std::function<void(const RunFolder&)>& write) const {
  if (!run.takes_ratings()) return;
  try {
    make_folder(run.ratings_folder());
    write(run);
  } catch (const Error& error) {
    notices_.warn(error.what());
  }
}

std::string Evaluation::output_stem() const {
  const RunFolder run(sources_[0]);
  const bool chosen = !request_.out.empty();
  if (!chosen && is_guest(sources_[0])) return "";
  const bool in_run = std::filesystem::is_directory(run.root()) && run.takes_ratings();
  const Path folder = chosen ? request_.out : in_run ? run.ratings_folder() : Path(".");
  if (chosen) make_folder(folder);
  if (sources_.size() > 1) return folder / "comparison";
  if (in_run || is_guest(sources_[0]) || (chosen && run.holds_run())) return folder / "ratings";
  return folder / ((run.root() / "").parent_path().stem().string() + "-ratings");
}

Evaluation::Evaluation(const EvaluationRequest& request, const Notices& notices)
    : request_(request),
      notices_(notices),
      rules_(request.game.is_made() ? choose_rules(request.game) : nullptr),
      sources_(runs_and_models(request.sources, rules_)) {
  for (const std::string& source : sources_) {
    if (rules_ || source == "shipped" || is_guest(source)) continue;
    rules_ = rules_of(load_model_or_run(source));
  }
  if (!rules_) rules_ = choose_rules(request.game);
  for (const std::string& source : sources_) {
    if (is_guest(source)) continue;
    std::ranges::move(checkpoints_of(source, game(), notices), std::back_inserter(checkpoints_));
    if (source == "shipped" || !std::filesystem::is_directory(source)) continue;
    runs_.push_back(source);
    if (!RunFolder(source).takes_ratings())
      notices_.warn(fmt::format("{} is read-only, so its games will not be kept", source));
  }
  ladder_ = make_ladder(rules_);
  ladder_.upper = upper_rungs(rules_);
  for (const auto* rungs : {&ladder_.rungs, &ladder_.upper}) {
    for (const Rung& rung : *rungs) entrants_[rung.entrant.name] = rung.entrant;
  }
  for (const Checkpoint& checkpoint : checkpoints_) {
    try {
      require_fit(checkpoint.model, game());
    } catch (const Error& error) {
      throw Error("{}: {}; rate one game at a time, as --game does", checkpoint.source,
                  error.what());
    }
    const Entrant entrant =
        candidate_entrant(rules_, checkpoint.key(), network_for(checkpoint.model, request.device));
    if (entrants_.emplace(entrant.name, entrant).second) candidates_.push_back(entrant.name);
  }
  for (const std::string& run : runs_) recall(results_path(RunFolder(run).ratings_folder()));
  add_guests();
  add_opponents();
  if (!request.problems.empty())
    problems_ = read_problems(rules_, request.problems, request.encoding, notices);
}

void Evaluation::add_guests() {
  for (const std::string& source : sources_) {
    if (!is_guest(source)) continue;
    const PlayerSpec spec = PlayerSpec::parse(source, notices_, request_.guests);
    Entrant entrant =
        spec.guest.player
            ? make_entrant(spec, rules_)
            : candidate_entrant(rules_, source, Relay::relayed(spec.guest.network(game())));
    if (spec.guest.network) entrant.games_at_once = Guest::kUsualGamesAtOnce;
    if (entrants_.emplace(source, entrant).second) candidates_.push_back(source);
  }
}

void Evaluation::add_opponents() {
  constexpr double kUsualCost = 20;
  for (const PlayerSpec& spec : parse_players(request_.against, notices_, request_.guests)) {
    Entrant entrant = make_entrant(spec, rules_, {.seconds = 0.01}, notices_);
    // An upper rung may never join, so one that is asked for comes under another name.
    for (const Rung& rung : ladder_.upper)
      entrant.name += rung.entrant.name == spec.name ? " (given)" : "";
    if (entrants_.emplace(entrant.name, entrant).second)
      ladder_.given.push_back({entrant, kUsualCost});
  }
}

void Evaluation::solve() {
  if (problems_.empty()) return;
  for (const std::string& candidate : candidates_) {
    notices_.progress(fmt::format("{}/{} checkpoints have tried the problems", error_rates_.size(),
                                  candidates_.size()));
    const ErrorCount count =
        solve_problems(*rules_, entrants_.at(candidate), problems_, 1, request_.stop).total;
    if (count.positions < std::ssize(problems_)) break;
    error_rates_[candidate] = count.rate();
  }
  notices_.progress("");
}

bool Evaluation::play() {
  const std::vector<Opening> openings = generate_openings(*rules_, kLadderOpenings);
  Stopwatch since_saved;
  const auto play_sets = [&](const Pairing& pairing, int first, int count) {
    const MatchResult match = play_match(
        rules_, one_against_all(*rules_, entrants_.at(pairing.first), entrants_.at(pairing.second)),
        std::span(openings).subspan(first, count),
        {.seed = static_cast<uint64_t>(first), .stop = request_.stop});
    games_played_ += match.games;
    return request_.stop != nullptr && *request_.stop ? std::vector<double>() : match.sets;
  };
  const auto on_progress = [&](double widest) {
    notices_.progress(
        fmt::format("{} games played; the widest interval is ±{:.0f} Elo", games_played(), widest));
    if (since_saved.seconds() < 10) return;
    save();
    since_saved = {};
  };
  // One batch has enough sets for two threads. A guest's games have threads of their own.
  const int at_once = request_.guests.empty() ? std::max(available_threads() - 1, 1) : 1;
  const bool done =
      survey_ladder(ladder_, candidates_,
                    {game().seats(), request_.margin, static_cast<int>(openings.size()), play_sets,
                     on_progress, at_once},
                    results_);
  save();
  notices_.progress("");
  return done;
}

std::vector<Rating> Evaluation::ratings() const {
  const RatingFit fit(results_, game().seats(), anchor(), kAnchorElo);
  std::vector<Rating> ratings;
  const auto add = [&](const std::string& key, const std::string& name, const std::string& source,
                       double seconds) {
    if (!fit.rates(key)) return;
    ratings.push_back({name, fit.elo(key), fit.games(key), source, seconds});
    if (error_rates_.contains(key)) ratings.back().error_rate = error_rates_.at(key);
  };
  for (const Checkpoint& checkpoint : checkpoints_)
    add(checkpoint.key(), checkpoint.path.string(), checkpoint.source,
        checkpoint.model.trained.seconds);
  for (const std::string& candidate : candidates_) {
    if (is_guest(candidate)) add(candidate, candidate, candidate, 0);
  }
  if (ratings.empty()) throw Error("interrupted before any checkpoint was rated");
  for (const auto* rungs : {&ladder_.rungs, &ladder_.upper, &ladder_.given}) {
    for (const Rung& rung : *rungs) {
      const std::string& name = rung.entrant.name;
      if (fit.rates(name))
        ratings.push_back({.name = name,
                           .elo = fit.elo(name),
                           .games = fit.games(name),
                           .given = rungs == &ladder_.given});
    }
  }
  return ratings;
}

std::optional<Leader> Evaluation::leader_among(const RatingFit& fit,
                                               const std::string& source) const {
  std::map<std::string, std::string> names;
  for (const Checkpoint& checkpoint : checkpoints_) {
    // A run that is training may have thinned a checkpoint away since it was loaded.
    if ((source.empty() || checkpoint.source == source) &&
        (checkpoint.source == "shipped" || std::filesystem::exists(checkpoint.path)))
      names.emplace(checkpoint.key(), checkpoint.path);
  }
  std::vector<std::string> keys;
  for (const std::string& candidate : candidates_) {
    if (source.empty() && is_guest(candidate)) names.emplace(candidate, candidate);
    if (names.contains(candidate)) keys.push_back(candidate);
  }
  std::optional<Leader> leader = leader_of(keys, fit, request_.margin);
  if (!leader) return std::nullopt;
  leader->name = names.at(leader->name);
  for (std::string& other : leader->level_with) other = names.at(other);
  return leader;
}

std::optional<Leader> Evaluation::mark_best() const {
  const RatingFit fit(results_, game().seats(), anchor(), kAnchorElo);
  for (const std::string& run : runs_) {
    const std::optional<Leader> leader = leader_among(fit, run);
    keep(RunFolder(run), [&](const RunFolder& folder) {
      write_file(folder.best_marker(), leader ? Path(leader->name).filename().string() + "\n" : "");
    });
  }
  return leader_among(fit, "");
}

/// Games between rungs are the same in every run, so the longest series serves for all.
void Evaluation::recall(const Path& path) {
  try {
    for (const auto& [pairing, sums] : load_results(path)) {
      const bool present = entrants_.contains(pairing.first) && entrants_.contains(pairing.second);
      if (present && sums.count > results_[pairing].count) results_[pairing] = sums;
    }
  } catch (const NewerFormat&) {
    throw;
  } catch (const Error& error) {
    notices_.warn(fmt::format("{}; its games will be played again", error.what()));
  }
}

void Evaluation::save() const {
  for (const std::string& run : runs_) {
    std::set<std::string> players;
    for (const auto* rungs : {&ladder_.rungs, &ladder_.upper}) {
      for (const Rung& rung : *rungs) players.insert(rung.entrant.name);
    }
    for (const Checkpoint& checkpoint : checkpoints_) {
      if (checkpoint.source == run) players.insert(checkpoint.key());
    }
    Results own = results_;
    std::erase_if(own, [&](const auto& entry) {
      return !players.contains(entry.first.first) || !players.contains(entry.first.second);
    });
    keep(RunFolder(run), [&](const RunFolder& folder) {
      save_results(own, results_path(folder.ratings_folder()));
    });
  }
}

}  // namespace

Estimate EvaluationReport::share_against_anchor(const Estimate& elo) const {
  const auto share = [&](double rating) { return score_of(rating - kAnchorElo, seats); };
  return {share(elo.mean), share(elo.low), share(elo.high)};
}

EvaluationReport evaluate(const EvaluationRequest& request, const Notices& notices) {
  if (request.sources.empty()) throw UsageError("name a run folder or a model file");
  Evaluation evaluation(request, notices);
  const std::string stem = evaluation.output_stem();
  if (!stem.empty()) require_own_charts(stem);
  const std::string errors_stem = request.problems.empty() || stem.empty() ? "" : stem + "-errors";
  if (!errors_stem.empty()) require_own_error_charts(errors_stem);
  evaluation.solve();
  if (!evaluation.play()) notices.note("Interrupted. The same command goes on from here.");
  const std::vector<Rating> ratings = evaluation.ratings();
  EvaluationReport report{ratings, evaluation.mark_best(), evaluation.anchor(),
                          evaluation.game().seats(), evaluation.games_played()};
  if (stem.empty()) return report;
  try {
    write_file(stem + ".csv", ratings_csv(ratings));
    write_file(stem + ".svg",
               ratings_svg(ratings, fmt::format("{}: strength at {} simulations a move, ladder {}",
                                                evaluation.game().label(), kCandidateSimulations,
                                                kLadderVersion)));
    if (!errors_stem.empty()) {
      write_file(errors_stem + ".csv", errors_csv(ratings));
      write_file(errors_stem + ".svg",
                 errors_svg(ratings, fmt::format("{}: errors at {} simulations a move on {}",
                                                 evaluation.game().label(), kCandidateSimulations,
                                                 request.problems.filename().string())));
    }
    report.stem = stem;
    report.errors_stem = errors_stem;
  } catch (const Error& error) {
    notices.warn(fmt::format("{}; name a folder for the table and plot with --out", error.what()));
  }
  return report;
}

}  // namespace kingmaker
