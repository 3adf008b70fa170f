#include "train/bench.hpp"

#include <tbb/task_arena.h>

#include <algorithm>

#include "arena/openings.hpp"
#include "nn/native.hpp"
#include "train/signature.hpp"
#include "train/trainer.hpp"

namespace kingmaker {
namespace {

/// Units a second of `work`, which returns how many it did. Other load on a machine only ever
/// slows it, so this is the best of three spells.
template <class Work>
double rate_of(int threads, double seconds, Work work) {
  return tbb::task_arena(threads).execute([&] {
    double best = 0;
    for (int spell = 0; spell < 3; ++spell) {
      const Stopwatch clock;
      double units = 0;
      while (clock.seconds() < seconds / 3) units += static_cast<double>(work());
      best = std::max(best, units / clock.seconds());
    }
    return best;
  });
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

  double perft() const {
    const auto board = rules_->start();
    int depth = 1;
    while (board->perft(depth) < 2'000'000) ++depth;
    return rate_of(1, 0.5, [&] { return board->perft(depth); });
  }

  /// On positions from random games, in the order they were played.
  double evaluations(const EvaluatorSource& network, size_t batch) const {
    std::vector<Query> queries(std::max<size_t>(batch, 256));
    Random random(1);
    auto board = rules_->start();
    for (Query& query : queries) {
      if (board->outcome().finished()) board = rules_->start();
      board->describe(query);
      board->play(random.below(board->move_count()));
    }
    const auto evaluator = network();
    return rate_of(1, 0.3, [&] {
      for (size_t first = 0; first < queries.size(); first += batch)
        evaluator->evaluate({&queries[first], batch});
      return queries.size();
    });
  }

  double nodes(Player& player) const {
    const std::vector<Opening> openings = generate_openings(*rules_, 16);
    size_t next = 0;
    return rate_of(1, 0.5, [&] {
      player.new_game(0);
      return player
          .think(*openings[next++ % openings.size()].board(*rules_),
                 {.nodes = 100'000, .analyse = true})
          .nodes;
    });
  }

  double bare_evaluations(int batch) const {
    const auto forward = bare_forward(model_, placement_, batch);
    return rate_of(1, 1.5, [&] {
      forward();
      return batch;
    });
  }

  /// Self-play on one thread in batches: its evaluations a second, and how full the batches are.
  std::pair<double, double> batched_selfplay() const {
    BatchCount tally;
    const EvaluatorSource network = torch_network(model_, placement_);
    const EvaluatorSource counted = [&] { return std::make_unique<Counted>(network(), tally); };
    SelfPlay selfplay(rules_, settings_.episode, settings_.games_in_flight);
    const std::atomic<bool> never = false;
    const double rate = rate_of(1, 1.5, [&] {
      const int64_t before = tally.rows;
      selfplay.play(counted, settings_.round_games, before, never);
      return tally.rows - before;
    });
    return {rate, static_cast<double>(tally.rows) /
                      static_cast<double>(tally.batches * settings_.games_in_flight)};
  }

  double selfplay(int threads) {
    LocalSupply supply(rules_, settings_, placement_);
    const std::atomic<bool> never = false;
    const auto play = [&](int games) {
      Harvest harvest =
          supply.gather(model_, {games, static_cast<uint64_t>(window_.end_round())}, never)
              .value_or(Delivery())
              .harvest;
      const int positions = harvest.samples.size();
      window_.add(std::move(harvest.samples));
      return positions;
    };
    // Games that began together end together, so a steady rate takes a whole turnover to measure.
    const int games =
        settings_.batched() ? 2 * settings_.games_in_flight : settings_.round_games / 2;
    return rate_of(threads, 1.5, [&] { return play(games * threads + 1); });
  }

  /// On the samples that selfplay() has made.
  double learning(int threads) const {
    const int slices = placement_.on_cpu() ? slices_for(settings_, threads) : 1;
    Learner learner(model_, {model_.tensors}, settings_.learner, slices, placement_);
    int64_t step = 0;
    return rate_of(threads, 1.5, [&] {
      const auto feed = [&](int slice, int rows, Batch& batch) {
        window_.draw(model_.encoding, rows, Random(substream(step, slice)), batch);
      };
      learner.step(feed, step, 1e-5);
      ++step;
      return settings_.learner.batch;
    });
  }

  const Placement& placement() const { return placement_; }

 private:
  SharedRules rules_;
  Model model_;
  Settings settings_;
  Placement placement_ = placement_of(settings_);
  ReplayWindow window_;
};

}  // namespace

BenchReport run_bench(const BenchRequest& request, const Notices& notices) {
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
  const Settings settings = settings_of(model, request.overrides, notices);
  Bench bench(rules, model, settings);
  const int threads = report.threads = threads_for(settings);
  report.simd = vector_targets()[0];
  report.device = bench.placement().device;
  const auto note = [&](const std::string& key, const std::string& what, double value) {
    request.on_figure(report.figures.emplace_back(BenchFigure{key, what, value}));
    return value;
  };
  notices.note(fmt::format(
      "{} with {} kernels; each figure is a second of one core unless it says otherwise",
      rules->info().label(), report.simd));
  note("perft_leaves_per_s", "perft leaves", bench.perft());
  note("baseline_nodes_per_s", "baseline nodes", bench.nodes(*rules->baseline({})));
  if (!model.architecture.residual()) {
    if (rules->info().seats() == 2) {
      note("alphabeta_nodes_per_s", "alpha-beta nodes on the network",
           bench.nodes(*rules->alpha_beta(native_network(model), {})));
    }
    note("native_evals_per_s", "native evaluations", bench.evaluations(native_network(model), 1));
  }
  std::pair<double, size_t> best_batch;
  for (const size_t batch : {32, 64, 128, 256, 512, 1024, 4096}) {
    best_batch = std::max(
        best_batch, {bench.evaluations(torch_network(model, bench.placement()), batch), batch});
  }
  report.torch_best_batch = best_batch.second;
  note("torch_evals_per_s",
       fmt::format("LibTorch evaluations, at its best batch of {}", best_batch.second),
       best_batch.first);
  if (settings.batched()) {
    note("bare_evals_per_s",
         fmt::format("evaluations of a bare loop, in batches of {}", settings.games_in_flight),
         bench.bare_evaluations(settings.games_in_flight));
    const auto [rate, fill] = bench.batched_selfplay();
    note("selfplay_evals_per_s", "evaluations in self-play", rate);
    note("batch_fill", "is how full its batches are", fill);
  }
  const std::string on_all = fmt::format("times that on {} threads", threads);
  const double playing = note("selfplay_positions_per_s", "self-play positions", bench.selfplay(1));
  note("selfplay_scaling", on_all, bench.selfplay(threads) / playing);
  const double learning = note("train_samples_per_s", "training samples", bench.learning(1));
  note("train_scaling", on_all, bench.learning(threads) / learning);
  return report;
}

}  // namespace kingmaker
