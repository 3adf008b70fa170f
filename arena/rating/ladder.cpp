#include "arena/rating/ladder.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>

#include "io/host.hpp"
#include "players/models.hpp"

namespace kingmaker {
namespace {

constexpr int kBatchSets = 10;
constexpr int kLinkGames = 40;  // of an upper rung against the one below it

struct Option {
  Pairing pairing;
  double cost;
};

std::vector<Option> possible_pairings(const std::vector<Rung>& rungs,
                                      const std::vector<std::string>& candidates) {
  std::vector<Option> options;
  for (auto rung = rungs.begin(); rung != rungs.end(); ++rung) {
    for (const std::string& candidate : candidates)
      options.push_back({{candidate, rung->entrant.name}, 1 + rung->cost});
    for (auto lower = rungs.begin(); lower != rung; ++lower) {
      options.push_back({{rung->entrant.name, lower->entrant.name}, rung->cost + lower->cost});
    }
  }
  return options;
}

int sets_played(const Results& results, const Pairing& pairing) {
  const auto found = results.find(pairing);
  return found == results.end() ? 0 : found->second.count;
}

/// Whether a pairing is neither used up nor too one-sided to tell anything.
bool can_tell(const Pairing& pairing, const RatingFit& fit, const Results& results,
              const Survey& survey) {
  constexpr double kLeastUpset = 0.03;
  const int played = sets_played(results, pairing);
  // A first batch can be a sweep by luck, so a pairing that has begun gets a longer trial.
  const bool on_trial = played > 0 && played < 4 * kBatchSets;
  const bool one_sided = std::abs(fit.expected_score(pairing) - 0.5) > 0.5 - kLeastUpset;
  return played < survey.most_sets && (on_trial || !one_sided);
}

/// Two ratings that are each within the margin have a difference that is within this.
double margin_of_lead(double margin) { return std::numbers::sqrt2 * margin; }

std::vector<std::string> highest_first(std::vector<std::string> players, const RatingFit& fit) {
  std::ranges::stable_sort(players, {},
                           [&](const std::string& player) { return -fit.elo(player).mean; });
  return players;
}

/// Two candidates that the rungs have not told apart: neighbours in the order of their ratings, or
/// the highest and one that could yet be well ahead of it.
std::optional<Pairing> untold_pair(const std::vector<std::string>& candidates, const RatingFit& fit,
                                   const Results& results, const Survey& survey) {
  const double margin = margin_of_lead(survey.margin);
  const std::vector<std::string> order = highest_first(candidates, fit);
  std::optional<Pairing> least_played;
  const auto consider = [&](const Pairing& pairing) {
    const int played = sets_played(results, pairing);
    if ((played == 0 || can_tell(pairing, fit, results, survey)) &&
        (!least_played || played < sets_played(results, *least_played)))
      least_played = pairing;
  };
  for (size_t place = 1; place < order.size(); ++place) {
    const Estimate step = fit.lead({order[place - 1], order[place]});
    if (step.high - step.mean > margin) consider(std::minmax(order[place - 1], order[place]));
  }
  for (size_t place = 2; place < order.size() && !least_played; ++place) {
    if (fit.lead({order[0], order[place]}).low < -margin)
      consider(std::minmax(order[0], order[place]));
  }
  return least_played;
}

/// Nothing if every pairing that bears on the player is used up or too one-sided to tell anything.
const Pairing* most_telling(const std::string& player, const std::vector<Option>& options,
                            const RatingFit& fit, const Results& results, const Survey& survey) {
  constexpr double kLeastGain = 0.001;
  const Pairing* best = nullptr;
  double best_yield = 0;
  for (const auto& [pairing, cost] : options) {
    const double gain = fit.gain(player, pairing, kBatchSets);
    if (gain < kLeastGain || !can_tell(pairing, fit, results, survey)) continue;
    if (gain / cost > best_yield) std::tie(best, best_yield) = std::pair(&pairing, gain / cost);
  }
  return best;
}

/// The pairing that most needs a batch, and the half-width that it would narrow.
std::optional<std::pair<Pairing, double>> next_batch(std::vector<std::string> players,
                                                     const std::vector<std::string>& candidates,
                                                     const std::vector<Option>& options,
                                                     const RatingFit& fit, const Results& results,
                                                     const Survey& survey) {
  const auto margin = [&](const std::string& player) {
    return fit.elo(player).high - fit.elo(player).mean;
  };
  std::ranges::sort(players, {},
                    [&](const std::string& player) { return std::pair(-margin(player), player); });
  for (const std::string& player : players) {
    if (margin(player) <= survey.margin) break;
    if (const Pairing* pairing = most_telling(player, options, fit, results, survey))
      return std::pair(*pairing, margin(player));
  }
  const std::optional<Pairing> pair = untold_pair(candidates, fit, results, survey);
  if (!pair) return std::nullopt;
  return std::pair(*pair, fit.lead(*pair).high - fit.lead(*pair).mean);
}

/// Batches that are played at once.
class Wave {
 public:
  Wave(const Ladder& ladder, const Survey& survey, Results& results)
      : ladder_(&ladder), survey_(&survey), results_(&results), planned_(results) {}

  /// The results, with the sets of the wave counted.
  const Results& planned() const { return planned_; }
  int size() const { return static_cast<int>(batches_.size()); }

  /// Whether its other batches can keep the threads busy while its costliest is played.
  bool full() const {
    constexpr int kMostBatchesEach = 16;  // more would rest on too old a fit
    double total = 0;
    for (const Batch& batch : batches_) total += batch.cost;
    return size() >= kMostBatchesEach * survey_->batches_at_once ||
           (size() > 0 &&
            total >= survey_->batches_at_once * std::ranges::max(batches_, {}, &Batch::cost).cost);
  }

  /// Returns the number of its sets.
  int add(const Pairing& pairing) {
    int& sets = planned_[pairing].count;
    batches_.push_back({pairing, sets, std::min(kBatchSets, survey_->most_sets - sets),
                        cost_of(pairing.first) + cost_of(pairing.second)});
    sets += batches_.back().count;
    return batches_.back().count;
  }

  /// Returns false if it was stopped. A pairing's results are those of its first sets, with no gap.
  bool play() {
    std::ranges::stable_sort(batches_, std::greater(), &Batch::cost);
    std::atomic<int> next = 0;
    const auto work = [&](size_t) {
      for (int index = next++; index < size(); index = next++) {
        Batch& batch = batches_[index];
        batch.scores = survey_->play(batch.pairing, batch.first, batch.count);
        if (batch.scores.empty()) return;
      }
    };
    // The threads that are left over join the batches in play, and gather on the slow ones.
    parallel_for((survey_->batches_at_once + 1) / 2, work);
    for (const Batch& batch : batches_) {
      if (!batch.scores.empty() && sets_played(*results_, batch.pairing) == batch.first)
        (*results_)[batch.pairing].add(batch.scores);
    }
    return std::ranges::none_of(batches_, [](const Batch& batch) { return batch.scores.empty(); });
  }

 private:
  struct Batch {
    Pairing pairing;
    int first;
    int count;
    double cost;
    std::vector<double> scores{};
  };

  double cost_of(const std::string& player) const {
    for (const std::vector<Rung>* rungs : {&ladder_->rungs, &ladder_->upper, &ladder_->given}) {
      for (const Rung& rung : *rungs) {
        if (rung.entrant.name == player) return rung.cost;
      }
    }
    return 1;
  }

  const Ladder* ladder_;
  const Survey* survey_;
  Results* results_;
  Results planned_;
  std::vector<Batch> batches_;
};

bool has_headroom(const std::vector<Rung>& rungs, const std::vector<std::string>& candidates,
                  const RatingFit& fit) {
  return std::ranges::any_of(rungs, [&](const Rung& rung) {
    return std::ranges::all_of(candidates, [&](const std::string& candidate) {
      return fit.elo(rung.entrant.name).mean >= fit.elo(candidate).mean + kHeadroom;
    });
  });
}

}  // namespace

Ladder make_ladder(const SharedRules& rules) {
  const GameInfo& game = rules->info();
  Ladder ladder{{{yardstick(rules, PlayerKind::kRandom), 0.02}}, {}};
  std::vector<int> rollouts = game.ladder.rollouts;
  if (!game.has_score) rollouts.push_back(8 * (rollouts.empty() ? 8 : rollouts.back()));
  for (const int simulations : rollouts) {
    ladder.rungs.push_back(
        {yardstick(rules, PlayerKind::kRollout, simulations), simulations / 50.0});
  }
  if (!game.has_score) {
    ladder.anchor = ladder.rungs[1 + rollouts.size() / 2].entrant.name;
    return ladder;
  }
  const size_t middle = game.ladder.depths.size() / 2;
  for (size_t index = 0; index < game.ladder.depths.size(); ++index) {
    const double cost = 0.5 * std::pow(4, static_cast<double>(index) - static_cast<double>(middle));
    ladder.rungs.push_back(
        {yardstick(rules, PlayerKind::kBaseline, game.ladder.depths[index]), cost});
    if (index == middle) ladder.anchor = ladder.rungs.back().entrant.name;
  }
  return ladder;
}

std::vector<Rung> upper_rungs(const SharedRules& rules) {
  std::vector<Rung> rungs;
  if (!has_reference_model(rules->info())) return rungs;
  for (const int simulations : {200, 800, 3200, 12'800}) {
    rungs.push_back({yardstick(rules, PlayerKind::kReference, simulations),
                     static_cast<double>(simulations) / kCandidateSimulations});
  }
  return rungs;
}

Entrant candidate_entrant(const SharedRules& rules, std::string name, EvaluatorSource network) {
  return make_entrant(
      {.kind = PlayerKind::kReference, .name = std::move(name), .network = std::move(network)},
      rules, {.nodes = kCandidateSimulations});
}

bool survey_ladder(const Ladder& ladder, const std::vector<std::string>& candidates,
                   const Survey& survey, Results& results) {
  std::vector<std::string> players = candidates;
  std::vector<Pairing> links;
  for (const Rung& rung : ladder.rungs) {
    if (&rung != &ladder.rungs.front()) links.emplace_back(rung.entrant.name, players.back());
    players.push_back(rung.entrant.name);
  }
  for (const std::string& candidate : candidates) links.emplace_back(candidate, ladder.anchor);
  for (const Rung& given : ladder.given) {
    for (const std::string& candidate : candidates)
      links.emplace_back(candidate, given.entrant.name);
    players.push_back(given.entrant.name);
  }
  Wave first(ladder, survey, results);
  for (const Pairing& link : links) {
    if (sets_played(first.planned(), link) == 0) first.add(link);
  }
  if (!first.play()) return false;

  std::vector<Rung> rungs = ladder.rungs;
  std::vector<Option> options;
  const auto list_options = [&] {
    std::vector<Rung> all = rungs;
    all.insert(all.end(), ladder.given.begin(), ladder.given.end());
    options = possible_pairings(all, candidates);
  };
  list_options();
  for (auto upper = ladder.upper.begin();;) {
    RatingFit fit(results, survey.seats, ladder.anchor, kAnchorElo);
    Wave wave(ladder, survey, results);
    // A rung that an earlier survey needed stays, so that a second one plays no game.
    if (upper != ladder.upper.end() &&
        (fit.rates(upper->entrant.name) || !has_headroom(rungs, candidates, fit))) {
      const Pairing link{upper->entrant.name, rungs.back().entrant.name};
      while (sets_played(wave.planned(), link) <
             std::min(kLinkGames / survey.seats, survey.most_sets))
        wave.add(link);
      if (!wave.play()) return false;
      rungs.push_back(*upper++);
      list_options();
      continue;
    }
    double widest = 0;
    while (!wave.full()) {
      const auto next = next_batch(players, candidates, options, fit, wave.planned(), survey);
      if (!next) break;
      fit.anticipate(next->first, wave.add(next->first));
      widest = std::max(widest, next->second);
    }
    if (wave.size() == 0) return true;
    if (!wave.play()) return false;
    survey.on_progress(widest);
  }
}

std::optional<Leader> leader_of(const std::vector<std::string>& candidates, const RatingFit& fit,
                                double margin) {
  const auto is_rated = [&](const std::string& candidate) { return fit.rates(candidate); };
  if (candidates.empty() || !std::ranges::all_of(candidates, is_rated)) return std::nullopt;
  const std::vector<std::string> order = highest_first(candidates, fit);
  Leader leader{order[0]};
  for (size_t place = 1; place < order.size(); ++place) {
    const double low = fit.lead({order[0], order[place]}).low;
    if (low > 0) continue;
    if (low < -margin_of_lead(margin)) return std::nullopt;
    leader.level_with.push_back(order[place]);
  }
  return leader;
}

}  // namespace kingmaker
