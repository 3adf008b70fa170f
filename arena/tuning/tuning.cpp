#include "arena/tuning/tuning.hpp"

#include <algorithm>

#include <cmath>
#include <mutex>
#include "io/error.hpp"
#include "io/json.hpp"

#include "arena/openings.hpp"
#include "engine/random.hpp"
#include "io/compression.hpp"
#include "io/text.hpp"
#include "io/threads.hpp"

namespace kingmaker {
namespace {

constexpr JsonFormat kTuningFormat{"kingmaker-tuning", 1};

constexpr double kClimbShare = 0.75;
constexpr double kFastMoveSeconds = 0.0005;

// An axis is logarithmic for large values, so that doubling and halving are equal steps, and linear
// near zero, which it can cross.
double axis_of(const ParameterDeclaration& declared, double value) {
  return std::asinh(value / declared.scale);
}
double value_of(const ParameterDeclaration& declared, double axis) {
  return std::clamp(declared.scale * std::sinh(axis), declared.low, declared.high);
}

std::vector<ParameterDeclaration> chosen_parameters(const std::vector<std::string>& names,
                                                    SearchKind search) {
  if (search == SearchKind::kPolicy) throw UsageError("search=policy has nothing to tune");
  std::vector<ParameterDeclaration> chosen;
  std::vector<std::string> known;
  for (const ParameterDeclaration& declared : parameter_declarations()) {
    if (declared.search != search) continue;
    known.emplace_back(declared.name);
    if (names.empty() || std::ranges::count(names, declared.name) > 0) chosen.push_back(declared);
  }
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0)
      throw UsageError("search={} has no parameter '{}'; it has {}", name_of(search), excerpt(name),
                       join(known, ", "));
  }
  return chosen;
}

PlayerSpec network_named(const std::string& text, const Notices& notices) {
  PlayerSpec spec = PlayerSpec::parse(text, notices);
  if (spec.is_network()) return spec;
  throw UsageError("only a network can be tuned: name shipped, a run or a model file, not '{}'",
                   excerpt(spec.source));
}

class Tuning {
 public:
  Tuning(const TuningRequest& request, const Notices& notices);

  TuningReport run();

 private:
  bool stopped() const { return request_.stop != nullptr && *request_.stop; }
  void open();
  std::optional<ParameterTexts> values_to_replace() const;
  bool may_save(const TuningReport& report) const;
  void climb(std::span<const Opening> openings);
  void check(std::span<const Opening> openings, TuningReport& report) const;
  Entrant entrant_with(const SearchParameters& parameters) const;
  Entrant entrant_at(const std::vector<double>& point) const;
  ParameterTexts answer() const;

  const TuningRequest& request_;
  const Notices& notices_;
  PlayerSpec spec_;
  SharedRules rules_;
  Model model_;
  std::vector<ParameterDeclaration> tuned_;
  SearchParameters start_;
  PlayerSpec ready_;  // with its network loaded
  TuningState state_;
  Path path_;
  Descriptor lock_;
  std::optional<ParameterTexts> incumbent_;
};

Tuning::Tuning(const TuningRequest& request, const Notices& notices)
    : request_(request),
      notices_(notices),
      spec_(network_named(request.player, notices)),
      rules_(choose_rules(request.game, {spec_})),
      model_(*model_of(spec_, rules_->info())),
      tuned_(chosen_parameters(request.parameters,
                               spec_.search_in(rules_->info()).value_or(SearchKind::kPolicy))),
      start_(search_parameters(spec_, rules_->info())),
      ready_(for_fast_games(spec_, rules_->info())) {
  ready_.model = std::make_shared<const Model>(model_);
  entrant_with(start_);  // a player that is unfit is refused before any file is touched
  ready_.network = network_of(ready_, rules_->info());
  if (request.seconds <= 0) throw UsageError("a tuning needs some time");
  incumbent_ = values_to_replace();
  open();
}

/// Those that the file to be saved holds with the same weights. Throws if it holds anything else.
std::optional<ParameterTexts> Tuning::values_to_replace() const {
  const Path& path = request_.save;
  if (path.empty()) return std::nullopt;
  if (std::filesystem::is_directory(path))
    throw UsageError("--save takes a file, and {} is a folder", path.string());
  const PendingFile writable(path);
  if (request_.overwrite || start_of_file(path, 1).empty()) return std::nullopt;
  try {
    if (const Model held = load_model(path); held.tensors == model_.tensors) return held.search;
  } catch (const Error&) {
    // It is no model at all.
  }
  throw Error(
      "{} holds something other than these weights; choose another file, or give --overwrite",
      path.string());
}

/// A new file loses nothing, so only a rejection keeps it from being written.
bool Tuning::may_save(const TuningReport& report) const {
  if (!report.finished || request_.save.empty() || report.sprt.verdict == "H0") return false;
  const bool better = (report.sprt.verdict == "H1" && report.sprt.elo0 >= 0) ||
                      (!report.check.sets.empty() && report.check.elo().low > 0);
  // Another tuning may have saved there meanwhile.
  return values_to_replace() == incumbent_ && (better || !incumbent_);
}

void Tuning::open() {
  state_.subject = fmt::format("{} {} {}:", rules_->info().label(), model_.fingerprint(),
                               options_text(spec_.given));
  for (const ParameterDeclaration& declared : tuned_) {
    state_.subject += fmt::format(" {}", declared.name);
    state_.spsa.axes.push_back({axis_of(declared, declared.low), axis_of(declared, declared.high),
                                axis_of(declared, start_.*declared.member)});
  }
  path_ = request_.state;
  if (path_.empty())
    path_ =
        fmt::format("runs/tune-{}-{:08x}.json", rules_->info().label(), checksum(state_.subject));
  if (path_.has_parent_path()) make_folder(path_.parent_path());
  lock_ = try_lock_file(path_.parent_path() / fmt::format(".{}.lock", path_.filename().string()));
  if (!lock_.is_open())
    throw Error("another tuning is using {}; choose another file with --out", path_.string());
  load_tuning(path_, state_);
  if (state_.checked || state_.budget != request_.seconds)
    state_.seconds_left = kClimbShare * request_.seconds;
  state_.budget = request_.seconds;
  state_.checked = false;
  save_tuning(path_, state_);
}

Entrant Tuning::entrant_with(const SearchParameters& parameters) const {
  PlayerSpec spec = ready_;
  spec.parameters = parameters;
  return make_entrant(spec, rules_, {.seconds = kFastMoveSeconds}, notices_);
}

Entrant Tuning::entrant_at(const std::vector<double>& point) const {
  SearchParameters parameters = start_;
  for (size_t index = 0; index < tuned_.size(); ++index)
    parameters.*tuned_[index].member = value_of(tuned_[index], point[index]);
  return entrant_with(parameters);
}

ParameterTexts Tuning::answer() const {
  ParameterTexts texts;
  for (size_t index = 0; index < tuned_.size(); ++index) {
    texts[std::string(tuned_[index].name)] =
        fmt::format("{:.3g}", value_of(tuned_[index], state_.spsa.axes[index].mean));
  }
  return texts;
}

/// Each step is one opening, played from every seat.
void Tuning::climb(std::span<const Opening> openings) {
  constexpr double kSaveSeconds = 5;
  const int seats = rules_->info().seats();
  const double allowed = state_.seconds_left;
  const Stopwatch clock;
  const Alarm time_up(allowed, [&] { return stopped(); });
  Stopwatch since_saved;
  std::mutex mutex;
  int64_t next = state_.spsa.steps;
  run_workers(available_threads(), &time_up.flag(), [&](const std::atomic<bool>& over) {
    for (std::unique_lock lock(mutex); !over;) {
      const auto step = static_cast<size_t>(next++);
      const Spsa::Trial trial = state_.spsa.trial(substream(request_.seed, step));
      lock.unlock();
      const MatchResult pair = play_match(
          rules_, one_against_all(*rules_, entrant_at(trial.plus), entrant_at(trial.minus)),
          openings.subspan(step % openings.size(), 1), {.seed = step, .stop = &over});
      lock.lock();
      if (pair.sets.empty()) return;
      state_.spsa.learn(trial, pair.sets[0] - 1.0 / seats);
      state_.seconds_left = std::max(allowed - clock.seconds(), 0.0);
      notices_.progress(fmt::format("{} games, {:.0f} s left: {}", state_.spsa.steps * seats,
                                    state_.seconds_left, options_text(answer())));
      if (since_saved.seconds() < kSaveSeconds) continue;
      save_tuning(path_, state_);
      since_saved = {};
    }
  });
  state_.seconds_left = std::max(allowed - clock.seconds(), 0.0);
  save_tuning(path_, state_);
}

void Tuning::check(std::span<const Opening> openings, TuningReport& report) const {
  const Alarm time_up((1 - kClimbShare) * request_.seconds, [&] { return stopped(); });
  const auto enough = [&](const MatchResult& so_far) {
    notices_.progress(
        fmt::format("Checking: {} games, Elo {:+.0f}", so_far.games, so_far.elo().mean));
    return so_far.seats() == 2 && report.sprt.decided_by(so_far);
  };
  const SearchParameters rival = incumbent_ ? with_parameters({}, *incumbent_) : start_;
  report.against_saved = incumbent_.has_value();
  report.check =
      play_match(rules_,
                 one_against_all(*rules_, entrant_with(with_parameters(start_, answer())),
                                 entrant_with(rival)),
                 openings, {.seed = request_.seed, .stop = &time_up.flag(), .enough = enough});
}

TuningReport Tuning::run() {
  notices_.note(fmt::format("{} {} parameters of {} for {}, in {}. Ctrl-C saves and stops.",
                            state_.spsa.steps > 0 ? "Going on with" : "Tuning", tuned_.size(),
                            request_.player, duration_text(request_.seconds), path_.string()));
  // The climb has the openings of even number, and the check those that it has never met.
  std::array<std::vector<Opening>, 2> halves;
  const int wanted =
      static_cast<int>(std::clamp(10 * request_.seconds * available_threads(), 100.0, 6000.0));
  size_t number = 0;
  for (Opening& opening : sharp_openings(*rules_, wanted, request_.stop))
    halves[number++ % 2].push_back(std::move(opening));
  if (!stopped() && halves[1].empty())
    throw Error("{} has too few openings to tune on", rules_->info().label());
  if (!stopped()) climb(halves[0]);
  if (!stopped() && state_.spsa.steps == 0)
    throw Error("no opening was played out in {}; give it more time, or the player less",
                duration_text(request_.seconds));

  TuningReport report{.parameters = {},
                      .player = spec_.source,
                      .games = state_.spsa.steps * rules_->info().seats(),
                      .state = path_,
                      .sprt = request_.sprt};
  const SearchParameters found = with_parameters(start_, answer());
  for (const ParameterDeclaration& declared : tuned_)
    report.parameters.push_back(
        {std::string(declared.name), start_.*declared.member, found.*declared.member});
  ParameterTexts options = answer();
  options.merge(ParameterTexts(spec_.given));
  report.player += "," + options_text(options);

  if (!stopped()) check(halves[1], report);
  notices_.progress("");
  report.finished = state_.checked = !stopped();
  if (may_save(report)) {
    // What the player fixed was part of what was tuned and checked.
    for (const ParameterDeclaration& declared : parameter_declarations()) {
      if (const auto value = options.find(std::string(declared.name)); value != options.end())
        model_.search[value->first] = value->second;
    }
    save_model(model_, request_.save);
    report.saved = true;
  }
  save_tuning(path_, state_);
  return report;
}

}  // namespace

void load_tuning(const Path& path, TuningState& state) {
  read_json_file(path, kTuningFormat, [&](const Json& file) {
    if (const auto subject = file.at("subject").get<std::string>(); subject != state.subject)
      throw UsageError(
          "{} is the tuning of another player or other parameters; choose another file with --out",
          path.string());
    state.spsa.steps = std::max<int64_t>(file.at("steps").get<int64_t>(), 0);
    state.seconds_left = file.at("seconds_left").get<double>();
    state.budget = file.at("budget").get<double>();
    state.checked = file.at("checked").get<bool>();
    for (size_t index = 0; index < state.spsa.axes.size(); ++index) {
      SpsaAxis& axis = state.spsa.axes[index];
      axis.point = std::clamp(file.at("points").at(index).get<double>(), axis.low, axis.high);
      axis.mean = std::clamp(file.at("means").at(index).get<double>(), axis.low, axis.high);
    }
  });
}

void save_tuning(const Path& path, const TuningState& state) {
  Json file{{"subject", state.subject},
            {"steps", state.spsa.steps},
            {"seconds_left", state.seconds_left},
            {"budget", state.budget},
            {"checked", state.checked}};
  for (const SpsaAxis& axis : state.spsa.axes) {
    file["points"].push_back(axis.point);
    file["means"].push_back(axis.mean);
  }
  write_json_file(path, kTuningFormat, file);
}

TuningReport tune(const TuningRequest& request, const Notices& notices) {
  return Tuning(request, notices).run();
}

}  // namespace kingmaker
