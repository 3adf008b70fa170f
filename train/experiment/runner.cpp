#include "train/experiment/runner.hpp"

#include <algorithm>
#include <cmath>

#include "arena/match.hpp"
#include "arena/openings.hpp"
#include "engine/random.hpp"
#include "io/json.hpp"
#include "io/process.hpp"
#include "io/stopwatch.hpp"
#include "players/hub/client.hpp"
#include "storage/run_folder.hpp"
#include "train/cluster/link.hpp"
#include "train/resources.hpp"
#include "train/run_setup.hpp"

namespace kingmaker {
namespace {

bool is_setting(const std::string& key) { return key != "program" && key != "init"; }

/// What this build has to understand of an arm that another trains.
bool concerns_experiment(const std::string& key) {
  return key == "game" || key.starts_with(kRulesPrefix) || key == "run.time" ||
         key == "run.games" || key == "run.threads";
}

std::string last_line_of(const Path& log) {
  constexpr size_t kMaxLogBytes = 64 << 20;
  constexpr size_t kMostShown = 300;
  const std::string text = read_file(log, kMaxLogBytes);
  std::string_view line = split(trim(text), '\n').back();
  if (line.starts_with("error: ")) line.remove_prefix(line.find(' ') + 1);
  return std::string(line.substr(0, kMostShown));
}

/// The checkpoints that lie nearest to an eighth, a quarter and a half of a run, and its end.
std::vector<std::pair<Measurement, Path>> stages_of(const RunFolder& run, double seconds) {
  std::map<int, std::pair<Measurement, Path>, std::greater<>> nearest{
      {0, {{0, seconds}, run.model()}}};
  const auto distance = [&](const Measurement& stage) {
    return std::abs(std::log2(seconds / stage.seconds) - stage.halvings);
  };
  for (const Path& path : run.checkpoints()) {
    const double trained = std::max(load_model(path).trained.seconds, 1e-3);
    const Measurement stage{static_cast<int>(std::lround(std::log2(seconds / trained))), trained};
    if (stage.halvings < 1 || stage.halvings > TrialRunner::kCheckpoints) continue;
    const auto [kept, is_new] = nearest.emplace(stage.halvings, std::pair(stage, path));
    if (distance(stage) < distance(kept->second.first)) kept->second = {stage, path};
  }
  std::vector<std::pair<Measurement, Path>> stages;
  stages.reserve(nearest.size());
  for (const auto& entry : nearest) stages.push_back(entry.second);
  return stages;
}

}  // namespace

TrialRunner::TrialRunner(Design design, OwnProgram own, const ExperimentFolder& folder,
                         const Notices& notices)
    : design_(std::move(design)), own_(std::move(own)), inputs_(folder, design_, own_.path) {
  for (const Arm& arm : design_.arms) check_arm(arm, notices);
  choose_play();
}

void TrialRunner::check_arm(const Arm& arm, const Notices& notices) {
  const bool foreign = !arm.value("program").empty();
  const TemporaryFolder nowhere;
  RunRequest request{.init = inputs_.init_of(arm), .out = nowhere.path()};
  for (const auto& [key, each] : arm.settings) {
    if (foreign ? concerns_experiment(key) : is_setting(key)) request.overrides.push_back(each);
  }
  RunSetup setup = set_up_run(request, 1, notices);
  setup.settings.threads = std::max(setup.settings.threads, 1);
  require_room(setup.settings, setup.rules->info());
  if (!rules_) rules_ = setup.rules;
  if (const GameInfo& game = setup.rules->info(); game.label() != rules_->info().label())
    throw UsageError("the arms have to play each other, so they cannot be of {} and of {}",
                     rules_->info().label(), game.label());
  budgets_.push_back(budget_of(setup.settings));
  threads_ = std::max(threads_, setup.settings.threads);
  residual_ =
      residual_ || arm.value("network.kind") == "resnet" || setup.settings.network.residual();
  if (foreign) check_other_build(arm, notices);
}

void TrialRunner::check_other_build(const Arm& arm, const Notices& notices) {
  const std::string program = arm.value("program");
  const std::string known = Process({program, "train", "--list-settings"}).finish(false).output;
  const auto knows = [&](const std::string& key) {
    return known.find("`" + key + "`") != std::string::npos;
  };
  if (!knows("run.time")) throw UsageError("{} is no build of Kingmaker", program);
  for (const auto& [key, each] : arm.settings) {
    if (is_setting(key) && !concerns_experiment(key) && !knows(key))
      throw UsageError("{}: {} has no setting '{}'", each.origin, program, excerpt(key));
  }
  if (!knows("run.clock") && std::exchange(cpu_clock_, false))
    notices.warn(fmt::format(
        "{} cannot count processor time, so every arm has time as it passes: keep the machine idle",
        program));
  over_hub_ = rules_->hub_dialect() != nullptr;
  if (!over_hub_)
    notices.warn(
        fmt::format("{} has no Hub protocol, so this build plays the models of {}, and only a "
                    "change to training shows",
                    rules_->info().label(), program));
}

/// A limit in time makes a slower network pay for being slow, wherever a move can be that short.
void TrialRunner::choose_play() {
  try {
    player_ = PlayerSpec::of_model(untrained_model(rules_->info(), {}, 1), "trial");
    for (const auto& [key, value] : parse_options(design_.play)) player_.set(key, value);
    if (!player_.limits.bounded() && !player_.search) {
      if (residual_ || rules_->info().seats() > 2) {
        player_.set("sims", "50");
      } else {
        player_.set("time", over_hub_ ? "1ms" : "0.25ms");
      }
    }
    if (player_.search != SearchKind::kPolicy && !player_.table_pieces)
      player_.set("tablebase", "off");
    make_entrant(player_, rules_);
  } catch (const UsageError& error) {
    throw UsageError("play: {}", error.what());
  }
}

void TrialRunner::require_unchanged(const Arm& arm) const {
  if (const std::optional<Path> path = inputs_.changed_for(arm)) {
    throw TrialFailure(
        "{} has changed since the experiment began; put it back, or begin another with --out",
        path->string());
  }
}

Budget TrialRunner::budget(int arm) const {
  if (arm != TrialId::kHalved) return budgets_[arm];
  const auto [in_games, amount] = budgets_[0];
  return {in_games, in_games ? std::ceil(amount / 2) : std::max(amount / 2, 0.1)};
}

Arm TrialRunner::arm_of(TrialId id) const {
  if (id.arm != TrialId::kHalved) return design_.arms[id.arm];
  Arm arm = design_.arms[0];
  const auto [in_games, amount] = budget(id.arm);
  arm.settings.at(in_games ? "run.games" : "run.time").value = fmt::format("{:f}", amount);
  return arm;
}

std::vector<std::string> TrialRunner::command(const Arm& arm, const std::string& name) const {
  const std::string program = arm.value("program");
  std::vector<std::string> words{program.empty() ? own_.path.string() : program, name};
  for (const std::string& plugin : own_.plugins) words.insert(words.end(), {"--plugin", plugin});
  return words;
}

/// The length is in the config, since as a flag it would extend a run that has finished.
std::string TrialRunner::config_of(const Arm& arm) const {
  std::map<std::string, std::string> values{{"game", rules_->info().name}, {"run.threads", "1"}};
  for (const auto& [key, each] : arm.settings) {
    if (is_setting(key) && (key != "run.threads" || each.value != "0")) values[key] = each.value;
  }
  values["probe.share"] = "0";
  if (cpu_clock_) values["run.clock"] = "cpu";
  std::string text;
  for (const auto& [key, value] : values)
    text += fmt::format("{} = {}\n", toml_string(key), toml_string(value));
  return text;
}

std::optional<Trial> TrialRunner::train(const ExperimentFolder& folder, TrialId id,
                                        const std::atomic<bool>& stop) const {
  const Arm arm = arm_of(id);
  require_unchanged(arm);
  const RunFolder run(std::filesystem::absolute(folder.run(id)));
  const Path config = std::filesystem::absolute(folder.trial_file(id, ".toml"));
  const Path log = folder.trial_file(id, ".log");
  write_file(config, config_of(arm));
  std::vector<std::string> words = command(arm, "train");
  const std::string build = checksum_text(words[0]);
  words.insert(words.end(), {config, "--out", run.root(), "--json", "--seed",
                             std::to_string(design_.first_seed + id.seed)});
  if (!arm.value("init").empty()) {
    // A run that was killed before its first state would be resumed from untrained weights.
    if (!std::filesystem::exists(run.model())) std::filesystem::remove_all(run.root());
    if (!run.holds_run()) words.insert(words.end(), {"--init", inputs_.init_of(arm)});
  }
  // A job of several ranks is several workers here, and their runs must not join it.
  const Process::Ending ending = Process(words, create_file(log), kLaunchVariables).finish(stop);
  const Json said = Json::parse(ending.output, nullptr, /*allow_exceptions=*/false);
  if (ending.status != 0 || !said.is_object() || !said.value("finished", false)) {
    if (stop) return std::nullopt;
    throw TrialFailure("{} (status {}; see {})", last_line_of(log), ending.status, log.string());
  }
  const auto count = [&](const char* key) { return said.value(key, int64_t{0}); };
  return Trial{{count("games"), count("positions"), count("steps"), said.value("seconds", 0.0)},
               build};
}

Entrant TrialRunner::entrant(const Arm& arm, const Path& model) const {
  PlayerSpec spec = for_fast_games(player_, rules_->info());
  spec.model = std::make_shared<const Model>(load_model(model));
  Entrant own = make_entrant(spec, rules_, {.seconds = 0.001});
  if (!over_hub_) return own;
  require_unchanged(arm);
  HubEngine engine{command(arm, "hub")};
  engine.command.push_back(
      fmt::format("{},{}", std::filesystem::absolute(model).string(), options_text(spec.given)));
  engine.grace = engine.patience;  // a stall of the machine is no fault of an arm
  return {arm.name, [rules = rules_, engine] { return make_hub_player(rules, engine); },
          own.limits};
}

/// Several times as many as there is time to play.
std::vector<Opening> TrialRunner::openings_for(double training_seconds,
                                               const std::atomic<bool>& stop) const {
  const double wanted = std::clamp(35 * training_seconds, 20.0, double{kOpenings});
  const std::scoped_lock lock(generating_);
  if (2 * static_cast<double>(openings_.size()) < wanted)
    openings_ = sharp_openings(*rules_, static_cast<int>(wanted), &stop);
  if (openings_.empty() && !stop)
    throw Error("{} has no openings to rate the runs on", rules_->info().label());
  return openings_;
}

std::vector<Measurement> TrialRunner::rate(const ExperimentFolder& folder, TrialId id,
                                           const std::atomic<bool>& stop) const {
  constexpr size_t kLeastSets = 4;
  const TrialId first{0, id.seed};
  const double budget = folder.load(first).value_or(Trial()).work.seconds;
  const Entrant opponent = entrant(design_.arms[0], RunFolder(folder.run(first)).model());
  // Each seed has other openings, so that their luck is part of the scatter across seeds.
  std::vector<Opening> order = openings_for(budget, stop);
  Random random(design_.first_seed + id.seed);
  std::vector<Measurement> measurements;
  for (auto [stage, path] :
       stages_of(RunFolder(folder.run(id)), folder.load(id).value_or(Trial()).work.seconds)) {
    if (id.arm == TrialId::kHalved && stage.halvings > 0) continue;
    if (id.arm != 0 || stage.halvings > 0) {
      const double seconds = budget * (stage.halvings == 0 ? kEndShare : kCheckpointShare);
      const Stopwatch clock;
      random.shuffle(order);
      const MatchResult match = play_match(
          rules_, one_against_all(*rules_, entrant(arm_of(id), path), opponent), order,
          {.seed = random.bits(),
           .stop = &stop,
           .enough =
               [&](const MatchResult& so_far) {
                 return so_far.sets.size() >= kLeastSets && clock.seconds() >= seconds;
               },
           .on_forfeit = [&](const std::string& why) { throw TrialFailure("{}", why); }});
      stage.elo = match.elo().mean;
      stage.games = match.games;
    }
    if (stop) return {};
    measurements.push_back(stage);
  }
  return measurements;
}

}  // namespace kingmaker
