#include "train/probe.hpp"

#include <algorithm>
#include <cmath>

#include "engine/search/mcts_player.hpp"
#include "io/error.hpp"
#include "io/host.hpp"
#include "io/stopwatch.hpp"
#include "io/threads.hpp"
#include "players/relay.hpp"
#include "train/resources.hpp"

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

Scorer::Scorer(const SharedRules& rules, const Settings& settings, Placement placement, Run& run,
               const Warn& warn)
    : settings_(settings),
      placement_(std::move(placement)),
      run_(&run),
      probe_(rules, settings.probe, settings.batched()) {
  if (!std::filesystem::exists(run.folder().opponent())) return;
  try {
    const Model former = load_model(run.folder().opponent());
    require_fit(former, rules->info());
    take_on(former);
  } catch (const Error& error) {
    warn(fmt::format("{}; the score is against the baseline again", error.what()));
  }
}

std::optional<Score> Scorer::tend(ThreadPool& pool, double seconds,
                                  const std::function<bool()>& over) {
  if (playing_) return std::nullopt;
  if (std::optional<Score> score = score_of(std::exchange(match_, std::nullopt))) {
    if (probe_.has_swept() && measured_.trained.steps > 0) {
      run_->write(
          [model = measured_, path = run_->folder().opponent()] { save_model(model, path); });
      take_on(measured_);
    }
    return score;
  }
  if (!probe_.due(seconds)) return std::nullopt;
  measured_ = run_->model();
  playing_ = true;
  pool.delegate([this, seconds, over, threads = threads_for(settings_)](const auto& dismissed) {
    const Alarm cut(INFINITY, [&] { return dismissed || over(); });
    on_this_thread_only([&] {
      match_ = probe_.measure(selfplay_network(measured_, settings_, placement_), seconds, threads,
                              cut.flag());
    });
    playing_ = false;
  });
  return std::nullopt;
}

std::optional<Score> Scorer::measure_finally(double seconds, const std::atomic<bool>& stop) {
  return score_of(probe_.measure_finally(selfplay_network(run_->model(), settings_, placement_),
                                         seconds, stop));
}

void Scorer::take_on(const Model& former) {
  probe_.take_on(selfplay_network(former, settings_, placement_));
  opponent_steps_ = former.trained.steps;
}

std::optional<Score> Scorer::score_of(std::optional<MatchResult> match) const {
  if (!match) return std::nullopt;
  return Score{std::move(*match), opponent_steps_};
}

}  // namespace kingmaker
