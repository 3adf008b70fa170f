#include "train/bench.hpp"

#include <algorithm>

#include "arena/openings.hpp"
#include "engine/rules.hpp"
#include "engine/search/mcts_player.hpp"
#include "io/error.hpp"
#include "nn/native.hpp"
#include "train/settings.hpp"
#include "train/trainer.hpp"
#include "train/trial.hpp"

namespace kingmaker {
namespace {

/// A tree search always spends its simulations, so the plies of its lines are counted with them.
uint64_t nodes_of(const Rules& rules, Player& player, const Limits& limits) {
  constexpr int kOpenings = 8;
  uint64_t nodes = 0;
  for (const Opening& opening : generate_openings(rules, kOpenings)) {
    player.new_game(1);
    const Thought thought = player.think(*opening.board(rules), limits);
    nodes += thought.nodes + thought.line.size();
  }
  return nodes;
}

Model tiny_run(const SharedRules& rules, Settings settings) {
  settings.games = 96;
  settings.threads = 1;
  settings.device = "cpu";
  settings.round_games = 16;
  settings.learner.batch = 128;
  settings.probe.share = 0;
  const TemporaryFolder folder;
  Trainer(rules, settings, folder.path(), std::nullopt).train(false);
  return load_model(RunFolder(folder.path()).model());
}

/// The node counts of fixed searches and the checksum of the weights after a tiny seeded run, as
/// "baseline=N alphabeta=N mcts=N run=HEX". A change that only moves code or makes it faster leaves
/// it as it is. The checksum differs between processors and between builds of LibTorch.
std::string signature_of(const SharedRules& rules, const Settings& recipe) {
  const GameInfo& game = rules->info();
  const EvaluatorSource network = native_network(untrained_model(game, recipe.network, 1));
  const Limits deep{.depth = game.ladder.depths.back()};
  return fmt::format(
      "baseline={} alphabeta={} mcts={} run={}", nodes_of(*rules, *rules->baseline({}), deep),
      game.suits_alpha_beta() ? nodes_of(*rules, *rules->alpha_beta(network, {}), deep) : 0,
      nodes_of(*rules, *make_tree_player(*rules, network()), {.nodes = 2000}),
      tiny_run(rules, recipe).fingerprint());
}

/// Measures a rate for a short spell.
using Gauge = std::function<double()>;

/// Units a second of `work`, which returns how many it did.
Gauge gauge_of(double seconds, std::function<double()> work) {
  return [seconds, work = std::move(work)] {
    const Stopwatch clock;
    double units = 0;
    while (clock.seconds() < seconds) units += work();
    return units / clock.seconds();
  };
}

BenchFigure figure_of(std::string key, std::string what, std::vector<double> spells) {
  std::ranges::sort(spells);
  const double median = (spells[spells.size() / 2] + spells[(spells.size() - 1) / 2]) / 2;
  return {std::move(key), std::move(what), median, spells.front(), spells.back()};
}

struct BatchCount {
  int64_t batches = 0;
  int64_t rows = 0;
};

class Counted final : public Evaluator {
 public:
  Counted(std::unique_ptr<Evaluator> network, BatchCount& tally)
      : network_(std::move(network)), tally_(&tally) {}

  void evaluate(std::span<Query> batch) override {
    submit(batch);
    collect();
  }
  void submit(std::span<Query> batch) override {
    ++tally_->batches;
    tally_->rows += std::ssize(batch);
    network_->submit(batch);
  }
  void collect() override { network_->collect(); }

 private:
  std::unique_ptr<Evaluator> network_;
  BatchCount* tally_;
};

class Bench {
 public:
  Bench(SharedRules rules, const Model& model, const Settings& settings)
      : rules_(std::move(rules)), model_(model), settings_(settings) {}

  Gauge perft() const {
    const std::shared_ptr<const Board> board = rules_->start();
    int depth = 1;
    while (board->perft(depth) < 2'000'000) ++depth;
    return gauge_of(kShortSpell, [=] { return board->perft(depth); });
  }

  /// On positions from random games, in the order they were played.
  Gauge evaluations(const EvaluatorSource& network, size_t batch) const {
    const auto queries = std::make_shared<std::vector<Query>>(std::max<size_t>(batch, 256));
    Random random(1);
    auto board = rules_->start();
    for (Query& query : *queries) {
      if (board->outcome().finished()) board = rules_->start();
      board->describe(query);
      board->play(board->random_move(random));
    }
    return gauge_of(kShortSpell, [=, evaluator = std::shared_ptr(network())] {
      for (size_t first = 0; first < queries->size(); first += batch)
        evaluator->evaluate({&(*queries)[first], batch});
      return queries->size();
    });
  }

  /// Every spell searches the same positions.
  Gauge nodes(const std::shared_ptr<Player>& player) const {
    return gauge_of(kShortSpell, [this, player] {
      uint64_t nodes = 0;
      for (const Opening& opening : openings_) {
        player->new_game(0);
        nodes += player->think(*opening.board(*rules_), {.nodes = 50'000, .analyse = true}).nodes;
      }
      return nodes;
    });
  }

  Gauge bare_evaluations(int batch) const {
    return gauge_of(kLongSpell, [batch, forward = bare_forward(model_, placement_, batch)] {
      forward();
      return batch;
    });
  }

  /// The evaluations of self-play on one thread, in batches.
  Gauge batched_selfplay() {
    const EvaluatorSource counted = [this, network = torch_network(model_, placement_)] {
      return std::make_unique<Counted>(network(), tally_);
    };
    const auto selfplay =
        std::make_shared<SelfPlay>(rules_, settings_.episode, settings_.games_in_flight);
    return gauge_of(kLongSpell, [this, counted, selfplay] {
      const int64_t before = tally_.rows;
      selfplay->order(counted, settings_.round_games, before);
      selfplay->work([] { return false; });
      selfplay->take();
      return tally_.rows - before;
    });
  }

  /// Of the batches of batched_selfplay().
  double batch_fill() const {
    return static_cast<double>(tally_.rows) /
           static_cast<double>(tally_.batches * settings_.games_in_flight);
  }

  Gauge selfplay(int threads) {
    // Games that began together end together, so a steady rate takes a whole turnover to measure.
    const int games = threads * (settings_.batched() ? 2 * settings_.games_in_flight : 16);
    const auto supply = std::make_shared<LocalSupply>(rules_, settings_, placement_);
    return [this, threads, games, supply] {
      ThreadPool pool(threads, std::bind_front(&Supply::work, supply));
      const auto order = [&] {
        supply->order(model_, {games, ++orders_});
        pool.wake();
      };
      const auto take = [&] {
        constexpr int kEnoughSamples = 50'000;
        pool.play_until([&] { return supply->ready(); });
        Samples samples = supply->take().played.samples;
        const int positions = samples.size();
        if (window_.size() < kEnoughSamples) window_.add(std::move(samples));
        return positions;
      };
      const Stopwatch clock;
      double positions = 0;
      for (order(); !settings_.batched() && clock.seconds() < kLongSpell; positions += take())
        order();
      positions += take();
      return positions / clock.seconds();
    };
  }

  /// On the samples that selfplay() has made.
  Gauge learning(int threads) {
    Settings settings = settings_;
    settings.threads = threads;
    const auto learner =
        std::make_shared<Learner>(model_, LearnerState{model_.tensors}, settings.learner,
                                  placement_.on_cpu() ? slices_for(settings) : 1, placement_);
    return [this, threads, learner] {
      ThreadPool pool(threads, [](const Enough&) { return false; });
      const auto feed = [&](int slice, int rows, Batch& batch) {
        window_.draw(model_.encoding, rows, Random(substream(steps_, slice)), batch);
      };
      const Stopwatch clock;
      const int64_t first = steps_;
      for (; clock.seconds() < kLongSpell; ++steps_)
        learner->step(feed, steps_, 1e-5, std::bind_front(&ThreadPool::share, &pool));
      learner->take_losses();  // waits for a GPU
      return static_cast<double>((steps_ - first) * settings_.learner.batch) / clock.seconds();
    };
  }

  size_t best_torch_batch() const {
    std::pair<double, size_t> best;
    for (const size_t batch : {32, 64, 128, 256, 512, 1024, 4096}) {
      const Gauge gauge = evaluations(torch_network(model_, placement_), batch);
      best = std::max(best, {std::max(gauge(), gauge()), batch});
    }
    return best.second;
  }

  const Placement& placement() const { return placement_; }

 private:
  static constexpr double kShortSpell = 0.08;
  static constexpr double kLongSpell = 0.25;

  SharedRules rules_;
  Model model_;
  Settings settings_;
  Placement placement_ = placement_of(settings_);
  std::vector<Opening> openings_ = generate_openings(*rules_, 4);
  ReplayWindow window_;
  BatchCount tally_;
  uint64_t orders_ = 0;
  int64_t steps_ = 0;
};

struct Stage {
  std::string key;
  std::string what;
  Gauge gauge;
  std::vector<double> spells{};
};

/// The rate on many threads over that on one. The spells are short and alternate, and those on one
/// thread are on both sides of those on many, so that a drift in the machine's speed cancels.
Gauge scaling_of(const Gauge& one, const Gauge& many) {
  return [=] {
    const double before = one();
    const double between = many();
    return 2 * between / (before + one());
  };
}

std::vector<Stage> stages_of(Bench& bench, const Rules& rules, const Model& model,
                             const Settings& settings, const BenchReport& report) {
  std::vector<Stage> stages{
      {"perft_leaves_per_s", "perft leaves", bench.perft()},
      {"baseline_nodes_per_s", "baseline nodes", bench.nodes(rules.baseline({}))}};
  if (!model.architecture.residual()) {
    if (rules.info().suits_alpha_beta())
      stages.push_back({"alphabeta_nodes_per_s", "alpha-beta nodes on the network",
                        bench.nodes(rules.alpha_beta(native_network(model), {}))});
    stages.push_back(
        {"native_evals_per_s", "native evaluations", bench.evaluations(native_network(model), 1)});
  }
  stages.push_back(
      {"torch_evals_per_s",
       fmt::format("LibTorch evaluations, at its best batch of {}", report.torch_best_batch),
       bench.evaluations(torch_network(model, bench.placement()), report.torch_best_batch)});
  if (settings.batched()) {
    stages.push_back(
        {"bare_evals_per_s",
         fmt::format("evaluations of a bare loop, in batches of {}", settings.games_in_flight),
         bench.bare_evaluations(settings.games_in_flight)});
    stages.push_back(
        {"selfplay_evals_per_s", "evaluations in self-play", bench.batched_selfplay()});
    stages.push_back(
        {"batch_fill", "is how full its batches are", [&bench] { return bench.batch_fill(); }});
  }
  const std::string on_all = fmt::format("times that on {} threads", report.threads);
  const Gauge playing = bench.selfplay(1);
  const Gauge learning = bench.learning(1);
  stages.push_back({"selfplay_positions_per_s", "self-play positions", playing});
  stages.push_back(
      {"selfplay_scaling", on_all, scaling_of(playing, bench.selfplay(report.threads))});
  stages.push_back({"train_samples_per_s", "training samples", learning});
  stages.push_back({"train_scaling", on_all, scaling_of(learning, bench.learning(report.threads))});
  return stages;
}

/// Adds the figures of a whole run, in which playing and learning share the cores.
void judge_run(const Pace& pace, const Settings& settings, BenchReport& report) {
  constexpr double kGoodShare = 0.8;
  const auto figure = [&](const char* key) {
    return std::ranges::find(report.figures, key, &BenchFigure::key)->value;
  };
  const double cost = 1 / figure("selfplay_positions_per_s") +
                      settings.learner.reuse / figure("train_samples_per_s");
  const double scaling = pace.positions_per_second * cost;
  const int cores = cores_for(settings);
  if (scaling >= kGoodShare * cores) {
    report.limit = "cores";
    report.advice = "A run uses all the cores well, so only more or faster ones would speed it up.";
  } else if (pace.load.limit() == "learner") {
    report.limit = "learner";
    report.advice =
        "The learner's steps limit a run, and its players wait. A larger learner.batch spreads a "
        "step over more cores, and a lower learner.reuse needs fewer steps.";
  } else if (figure("selfplay_scaling") < kGoodShare * cores) {
    report.limit = "machine";
    report.advice =
        "The machine limits a run: even games that share nothing slow each other down. Its threads "
        "may share cores, caches or a power limit, or something else may be running.";
  } else {
    report.limit = "sharing";
    report.advice =
        "A run loses time in sharing out its work. A larger learner.batch or selfplay.round_games "
        "does that less often.";
  }
  report.figures.insert(
      report.figures.end(),
      {{"run_positions_per_s",
        fmt::format("positions of a whole run on {} threads", report.threads),
        pace.positions_per_second},
       {"run_scaling", "times what one core would play and learn", scaling},
       {"run_busy", "of the cores' time is used", pace.load.busy},
       {"run_learner_wait", "of the time its learner waits for games", pace.load.learner_wait}});
}

}  // namespace

BenchReport run_bench(const BenchRequest& request, const Notices& notices) {
  if (request.rounds < 1) throw UsageError("a bench needs at least one round");
  std::vector<PlayerSpec> given;
  if (!request.model.empty()) given.push_back(PlayerSpec::parse(request.model, notices));
  if (!given.empty() && !given[0].model)
    throw UsageError("'{}' is not a run folder or model file", request.model);
  const SharedRules rules = choose_rules(request.game, given);
  const Settings defaults = default_settings(rules->info());
  BenchReport report{signature_of(rules, defaults)};
  if (request.only_signature) return report;
  const Model model = given.empty() ? untrained_model(rules->info(), defaults.network, request.seed)
                                    : *given[0].model;
  require_fit(model, rules->info());
  Settings settings = settings_of(model, request.overrides, notices);
  settings = scaled_to_cores(settings, cores_for(settings));
  apply_assignments(request.overrides, settings);
  Bench bench(rules, model, settings);
  report.threads = threads_for(settings);
  report.simd = vector_targets()[0];
  report.device = bench.placement().device;
  notices.note(
      fmt::format("{} with {} kernels; each figure is a second of one core unless it says "
                  "otherwise: the median of {} rounds, and their range",
                  rules->info().label(), report.simd, request.rounds));
  report.torch_best_batch = bench.best_torch_batch();
  std::vector<Stage> stages = stages_of(bench, *rules, model, settings, report);
  // Round 0 warms up caches, allocators and threads, and does not count.
  for (int round = 0; round <= request.rounds; ++round) {
    notices.progress(fmt::format("{}/{} rounds", round, request.rounds));
    for (Stage& stage : stages) {
      const double value = stage.gauge();
      if (round > 0) stage.spells.push_back(value);
    }
  }
  notices.progress("");
  for (const Stage& stage : stages)
    report.figures.push_back(figure_of(stage.key, stage.what, stage.spells));
  try {
    constexpr double kSecondsForEachRound = 0.5;
    judge_run(trial_run(rules, settings, &model, kSecondsForEachRound * request.rounds, false),
              settings, report);
  } catch (const Error& error) {
    notices.warn(fmt::format("a whole run could not be timed in so few rounds: {}", error.what()));
  }
  return report;
}

}  // namespace kingmaker
