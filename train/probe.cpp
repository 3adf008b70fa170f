#include "train/probe.hpp"

#include <algorithm>

#include "engine/search/simple_players.hpp"
#include "io/alarm.hpp"
#include "io/stopwatch.hpp"
#include "players/relay.hpp"

namespace kingmaker {
namespace {

constexpr int kOpenings = 100;
constexpr int kGamesOnTheWay = 20;
/// For the games that are in progress when the time is up. Then they are dropped.
constexpr double kGraceSeconds = 1;
/// The rest of the share is kept for the last measurement, which users read most closely.
constexpr double kShareOnTheWay = 0.65;

}  // namespace

Probe::Probe(SharedRules rules, const ProbeSettings& settings, bool batched)
    : rules_(std::move(rules)), settings_(settings), batched_(batched) {}

bool Probe::due(double seconds) const {
  return spent_ + last_cost_ <= kShareOnTheWay * settings_.share * seconds;
}

std::optional<MatchResult> Probe::measure(const EvaluatorSource& network, double seconds,
                                          int threads, const std::atomic<bool>& stop) {
  return play(network, kGamesOnTheWay / rules_->info().seats(),
              (settings_.share * seconds - spent_) * threads, threads, stop);
}

std::optional<MatchResult> Probe::measure_finally(const EvaluatorSource& network, double seconds,
                                                  const std::atomic<bool>& stop) {
  if (settings_.share == 0) return std::nullopt;
  return play(network, kOpenings, settings_.share * seconds - spent_, 1, stop);
}

std::optional<MatchResult> Probe::play(const EvaluatorSource& network, int openings,
                                       double allowance, int threads,
                                       const std::atomic<bool>& stop) {
  const Stopwatch clock;
  const Alarm cut(std::max(allowance, 0.0) + kGraceSeconds, stop);
  if (openings_.empty()) openings_ = generate_openings(*rules_, kOpenings);
  std::vector<Opening> chosen;
  for (int count = std::min<int>(openings, std::ssize(openings_)); count > 0; --count) {
    chosen.push_back(openings_[next_opening_++ % openings_.size()]);
  }
  const auto enough = [&](const MatchResult&) { return clock.seconds() > allowance; };
  const MatchResult result =
      batched_ ? play_in_waves(network, chosen, allowance - clock.seconds(), cut.flag())
               : play_match(rules_, one_against_all(*rules_, entrant_of(network), opponent()),
                            chosen, {.stop = &cut.flag(), .enough = enough});
  spent_ += last_cost_ = clock.seconds() / threads;
  if (stop || result.sets.empty()) return std::nullopt;
  wins_running_ = result.entrants[0].wins == result.games ? wins_running_ + result.games : 0;
  return result;
}

bool Probe::has_swept() const { return wins_running_ >= kGamesOnTheWay; }

void Probe::take_on(EvaluatorSource former) {
  former_ = std::move(former);
  wins_running_ = 0;
}

Entrant Probe::entrant_of(const EvaluatorSource& network) const {
  return {
      .name = "network",
      .make = [this, source = batched_ ? Relay::relayed(network)
                                       : network] { return make_tree_player(*rules_, source()); },
      .limits = {.nodes = static_cast<uint64_t>(settings_.simulations)},
      .games_at_once = batched_ ? kOpenings : 1};
}

Entrant Probe::opponent() const {
  return former_ ? entrant_of(former_) : yardstick(rules_, PlayerKind::kBaseline, settings_.depth);
}

std::string opponent_text(const ProbeSettings& settings, int64_t steps) {
  return steps > 0 ? fmt::format("its own network of step {}", steps)
                   : fmt::format("baseline,depth={}", settings.depth);
}

MatchResult Probe::play_in_waves(const EvaluatorSource& network, std::span<const Opening> openings,
                                 double allowance, const std::atomic<bool>& stop) {
  const Stopwatch clock;
  const std::vector<Entrant> entrants = one_against_all(*rules_, entrant_of(network), opponent());
  MatchResult result;
  while (!openings.empty() && !stop) {
    const Stopwatch wave;
    const size_t count = std::min(wave_, openings.size());
    result.add(play_match(rules_, entrants, openings.first(count), {.stop = &stop}));
    openings = openings.subspan(count);
    const double wave_seconds = wave.seconds();
    const double left = allowance - clock.seconds();
    if (left < wave_seconds) break;
    if (left > 2 * wave_seconds && count == wave_) wave_ *= 2;
  }
  return result;
}

}  // namespace kingmaker
