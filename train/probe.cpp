#include "train/probe.hpp"

#include <algorithm>

#include "engine/search/simple_players.hpp"
#include "engine/stopwatch.hpp"

namespace kingmaker {
namespace {

constexpr int kOpenings = 100;
constexpr int kGamesOnTheWay = 20;
/// The rest of the share is kept for the last measurement, which users read most closely.
constexpr double kShareOnTheWay = 0.65;

}  // namespace

Probe::Probe(SharedRules rules, const ProbeSettings& settings)
    : rules_(std::move(rules)), settings_(settings) {}

bool Probe::due(double seconds) const {
  return spent_ + last_cost_ <= kShareOnTheWay * settings_.share * seconds;
}

std::optional<MatchResult> Probe::measure(const EvaluatorSource& network, double seconds,
                                          const std::atomic<bool>& stop) {
  return play(network, kGamesOnTheWay / rules_->info().seats(), settings_.share * seconds - spent_,
              stop);
}

std::optional<MatchResult> Probe::measure_finally(const EvaluatorSource& network, double seconds,
                                                  const std::atomic<bool>& stop) {
  if (settings_.share == 0) return std::nullopt;
  return play(network, kOpenings, settings_.share * seconds - spent_, stop);
}

std::optional<MatchResult> Probe::play(const EvaluatorSource& network, int openings,
                                       double allowance, const std::atomic<bool>& stop) {
  const Stopwatch clock;
  if (openings_.empty()) openings_ = generate_openings(*rules_, kOpenings);
  std::vector<Opening> chosen;
  for (int count = std::min<int>(openings, std::ssize(openings_)); count > 0; --count) {
    chosen.push_back(openings_[next_opening_++ % openings_.size()]);
  }
  const Entrant learner{"network",
                        [&] { return make_tree_player(*rules_, network()); },
                        {.nodes = static_cast<uint64_t>(settings_.simulations)}};
  const MatchResult result = play_match(
      rules_, one_against_all(*rules_, learner, baseline_entrant(rules_, settings_.depth)), chosen,
      {.stop = &stop, .enough = [&](const MatchResult&) { return clock.seconds() > allowance; }});
  spent_ += last_cost_ = clock.seconds();
  if (stop || result.sets.empty()) return std::nullopt;
  return result;
}

}  // namespace kingmaker
