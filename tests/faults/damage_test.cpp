#include "tests/support/short_runs.hpp"

namespace kingmaker {
namespace {

TEST(Faults, ADamagedStateFallsBackToTheOneBeforeAndADamagedShardCostsOnlySamples) {
  const Scratch folder;
  const Model whole = train(brief(64), folder / "run");
  std::string warnings;
  const TrainingObserver observer{.on_warning = [&](const std::string& text) { warnings += text; }};
  damage(numbered_files(folder / "run/resume", "state-", ".safetensors").back().second);
  EXPECT_EQ(train(make_rules("checkers"), brief(64), folder / "run", {}, observer).fingerprint(),
            whole.fingerprint());
  EXPECT_THAT(warnings, HasSubstr("checksum"));
  for (const auto& entry : std::filesystem::directory_iterator(folder / "run/resume")) {
    if (entry.path().extension() == ".zst") damage(entry.path());
  }
  EXPECT_EQ(train(make_rules("checkers"), brief(64), folder / "run", Budget{true, 32}, observer)
                .trained.games,
            96);
  EXPECT_THAT(warnings, HasSubstr("without the samples"));
}

TEST(Faults, ADamagedModelFallsBackToACheckpointAndTrainingWritesItAgain) {
  const Scratch folder;
  const RunFolder run(folder / "run");
  const Model earlier = train(brief(48), run.root());
  const Model whole = train(make_rules("checkers"), brief(48), run.root(), Budget{true, 16});
  std::vector<std::string> warnings;
  const Warn warn = [&](const std::string& text) { warnings.push_back(text); };
  const std::vector<Path> checkpoints = run.checkpoints();
  ASSERT_EQ(load_model(checkpoints[checkpoints.size() - 2]).fingerprint(), earlier.fingerprint());

  damage(run.model());
  EXPECT_EQ(run.latest_model(warn).fingerprint(), whole.fingerprint());
  damage(checkpoints.back());
  EXPECT_EQ(run.latest_model(warn).fingerprint(), earlier.fingerprint());
  EXPECT_THAT(warnings, testing::AllOf(testing::SizeIs(3), testing::Each(HasSubstr("checksum"))));

  warnings.clear();
  train(make_rules("checkers"), brief(48), run.root(), {}, {.on_warning = warn});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("writing it again"), HasSubstr("writing it again")));
  EXPECT_EQ(load_model(checkpoints.back()).fingerprint(), whole.fingerprint());
  EXPECT_EQ(load_model(run.model()).fingerprint(), whole.fingerprint());
}

TEST(Faults, ALossThatIsNotFiniteStopsTheRunAndKeepsItsModel) {
  const Scratch folder;
  const SharedRules rules = make_rules("checkers");
  const Model good = train(brief(48), folder / "run");
  Settings wild = brief(48);
  wild.learner = {.batch = 8, .rate = 1000, .weight_decay = 10};
  EXPECT_ERROR(train(rules, wild, folder / "run", Budget{true, 48}), "not finite");
  EXPECT_EQ(load_model(folder / "run/model.safetensors").fingerprint(), good.fingerprint());
  EXPECT_EQ(train(brief(48), folder / "run").trained.games, 96);
}

TEST(Faults, WeightsThatARateHasRuinedAreNotSaved) {
  for (const double rate : {1.0, 3.0, 10.0}) {
    const Scratch folder;
    const Model good = train(brief(1000), folder / "run");
    Settings wild = brief(1000);
    wild.learner.rate = rate;
    EXPECT_ERROR(train(make_rules("checkers"), wild, folder / "run", Budget{true, 300}),
                 "lower learner.rate");
    EXPECT_EQ(load_model(folder / "run/model.safetensors").fingerprint(), good.fingerprint());
    EXPECT_EQ(train(brief(1000), folder / "run").trained.games, 1300);
  }
}

TEST(Faults, ARunThatWasSavedRuinedGoesBackToASoundCheckpoint) {
  const Scratch folder;
  const RunFolder run(folder / "run");
  const SharedRules rules = make_rules("checkers");
  const Model good = train(brief(64), run.root());
  ResumeStore store(run, rules->info());
  ReplayWindow window;
  RunState state = store.load(window, {}).value_or(RunState());
  std::ranges::fill(state.learner.weights["hidden.bias"].values, -1000.0F);
  ++state.totals.steps;
  store.save(state, window);
  store.save(state, window);
  std::string warning;
  const Trainer trainer(rules, brief(64), run.root(), Budget{true, 16},
                        {.on_warning = [&](const std::string& text) { warning = text; }});
  EXPECT_THAT(warning, HasSubstr("ruined; going back to"));
  EXPECT_EQ(load_model(run.model()).fingerprint(), good.fingerprint());
}

TEST(Metrics, ASampleOfManyRowsIsEvenAndHasTheLastAndTheScores) {
  std::string text;
  for (int row = 0; row < 20'000; ++row) {
    text += fmt::format(R"({{"version":1,"seconds":{0},"games":{0},"steps":1{1}}})", row,
                        row % 1000 == 7 ? R"(,"score":0.5)" : "") +
            "\n";
  }
  const Scratch folder;
  const std::vector<std::string> rows = sample_metrics(folder.write("m", text + "{\"vers"), 300);
  EXPECT_THAT(rows, testing::SizeIs(157 + 20 + 1)) << "every 128th, the scores and the last";
  EXPECT_THAT(rows.back(), HasSubstr("19999"));
}

TEST(Faults, TornAndForeignLinesOfMetricsAreDropped) {
  const Scratch folder;
  train(brief(32), folder / "run");
  const Path path = folder / "run/metrics.jsonl";
  const std::string whole = contents(path);
  append_to_file(path, std::string(100'000, '[') +
                           "\n{\"version\":1,\"seconds\":1,\"games\":1,\"steps\":\"x\"}\n{\"vers");
  train(make_rules("checkers"), brief(32), folder / "run", Budget{true, 16});
  EXPECT_THAT(contents(path), testing::StartsWith(whole));
  EXPECT_EQ(join(sample_metrics(path, 1000), "\n") + "\n", contents(path));
}

}  // namespace
}  // namespace kingmaker
