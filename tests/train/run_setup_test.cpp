#include "train/run_setup.hpp"

#include "tests/support/short_runs.hpp"
#include "train/supply.hpp"

namespace kingmaker {
namespace {

RunSetup set_up(const Path& out, const std::vector<std::string>& sets, const std::string& init = "",
                const std::string& config = "") {
  RunRequest request{.config = config, .init = init, .out = out};
  for (const std::string& text : sets) request.overrides.push_back(parse_assignment(text));
  return set_up_run(request, 2);
}

TEST(RunSetup, TheLengthOfARunChoosesItsRecipe) {
  const Scratch folder;
  const auto recipe = [&](const std::string& time) {
    return set_up(folder / "run", {"run.time=" + time}).settings;
  };
  const Settings usual = default_settings(make_rules("checkers")->info());
  EXPECT_EQ(config_text(recipe("5m"), false), config_text(usual, false));
  EXPECT_EQ(recipe("19s").episode.search.simulations, 10);
  EXPECT_EQ(recipe("20m").episode.search.simulations, 28);
  EXPECT_EQ(recipe("8h").episode.search.simulations, 28);
  EXPECT_GT(recipe("30s").learner.weight_decay, usual.learner.weight_decay);
  EXPECT_EQ(recipe("1h").network.width, 512);
  EXPECT_EQ(recipe("8h").network.width, 1024);
  EXPECT_EQ(config_text(set_up(folder / "run", {}, "", "checkers-hour").settings, false),
            config_text(recipe("1h"), false));
}

TEST(RunSetup, WhatTheUserSetsIsNotScaledToTheLength) {
  const Scratch folder;
  write_file(folder / "mine.toml", "network.width = 128\nlearner.inherited_positions = 99");
  const Settings settings = set_up(folder / "run", {"run.time=8h", "search.simulations=10"}, "",
                                   (folder / "mine.toml").string())
                                .settings;
  EXPECT_EQ(settings.network.width, 128);
  EXPECT_EQ(settings.episode.search.simulations, 10);
  EXPECT_EQ(settings.learner.inherited_positions, 0) << "it starts from no model";
}

TEST(RunSetup, MoreCoresScaleANewRunButNotWhatWasSetByHand) {
  const Scratch folder;
  const auto recipe = [&](const std::string& set) {
    return set_up_run({.overrides = {parse_assignment(set)}, .out = folder / "run"}, 16).settings;
  };
  const Settings settings = recipe("run.games=1");
  EXPECT_EQ(settings.round_games, 128);
  EXPECT_EQ(settings.learner.batch, 5120);
  EXPECT_EQ(settings.learner.rate, 0.014244);
  EXPECT_EQ(settings.recipe_cores, 16);
  EXPECT_EQ(recipe("learner.batch=100").learner.batch, 100);
  EXPECT_EQ(recipe("run.time=5m").network.width, 512) << "as 40 minutes on two cores";
  EXPECT_EQ(config_text(recipe("run.recipe_cores=0"), false),
            config_text(set_up(folder / "run", {"run.recipe_cores=0"}).settings, false));
}

TEST(RunSetup, CoresBeyondSixteenGoIntoDeeperSearchesAndFresherSamplesToo) {
  const Settings recipe = default_settings(make_rules("checkers")->info());
  EXPECT_EQ(scaled_to_cores(recipe, 4).learner.batch, recipe.learner.batch);
  const Settings sixteen = scaled_to_cores(recipe, 16);
  EXPECT_EQ(sixteen.episode.search.simulations, recipe.episode.search.simulations);
  EXPECT_EQ(sixteen.learner.reuse, recipe.learner.reuse);
  const Settings many = scaled_to_cores(recipe, 64);
  EXPECT_EQ(many.episode.search.simulations, 28);
  EXPECT_EQ(many.learner.batch, 14'481);
  EXPECT_NEAR(many.learner.reuse, 2.12, 0.01);
  EXPECT_EQ(many.learner.rate, 0.0255);
  EXPECT_EQ(many.round_games, 320);
  const Settings most = scaled_to_cores(recipe, 2048);
  EXPECT_EQ(most.learner.rate, 0.0255);
  EXPECT_EQ(most.learner.reuse, 1);
}

TEST(RunSetup, SavedSamplesHaveAllTheRoomThatALongRunWould) {
  const Scratch folder;
  write_file(folder / "mine.toml", "learner.data = 'samples'");
  const auto cap = [&](const std::string& time, const std::string& config) {
    return set_up(folder / "run", {"run.time=" + time}, "", config).settings.replay.megabytes;
  };
  EXPECT_EQ(cap("10s", (folder / "mine.toml").string()), cap("2000h", ""));
}

TEST(RunSetup, TheReplayCapGrowsWithTheWorkUpToAQuarterOfTheMemory) {
  const auto cap = [](double work, double megabytes) {
    return with_room_for({}, work, megabytes * 0x1p20).replay.megabytes;
  };
  EXPECT_EQ(cap(0.1, 64'000), 220);
  EXPECT_EQ(cap(32, 64'000), 32 * 220);
  EXPECT_EQ(cap(3000, 64'000), 16'000);
  EXPECT_EQ(cap(3000, 500), 220);
  Model of_a_large_machine = untrained_model(make_rules("checkers")->info(), {}, 1);
  of_a_large_machine.config = "replay.megabytes = 10_000_000";
  EXPECT_NO_THROW(
      require_room(settings_of(of_a_large_machine, {}), make_rules("checkers")->info()));
}

Model trained(const RunSetup& setup) {
  Trainer(setup.rules, setup.settings, setup.folder, setup.budget, {},
          setup.initial ? &*setup.initial : nullptr)
      .train(false);
  return load_model(RunFolder(setup.folder).model());
}

float largest_change(const Model& before, const Model& after) {
  float largest = 0;
  for (const auto& [name, tensor] : before.tensors) {
    for (size_t at = 0; at < tensor.values.size(); ++at)
      largest = std::max(largest, std::abs(tensor.values[at] - after.values(name)[at]));
  }
  return largest;
}

TEST(RunSetup, AFewGamesHardlyMoveAModelThatHasLearnedFromManyEvenAtSecondHand) {
  const Scratch folder;
  // This game's model was rounded when it was saved, so that saving it again moves nothing.
  const std::vector<std::string> brief{"game=connect-four",       "run.games=200",
                                       "selfplay.round_games=20", "learner.batch=128",
                                       "search.simulations=8",    "probe.share=0"};
  const RunSetup first = set_up(folder / "first", brief, "shipped");
  const Model shipped = first.initial.value_or(Model());
  const Model once = trained(first);
  EXPECT_GT(largest_change(shipped, once), 0);
  EXPECT_LT(largest_change(shipped, once), 1e-3);
  const RunSetup second = set_up(folder / "second", brief, first.folder.string());
  EXPECT_EQ(second.settings.learner.inherited_positions,
            shipped.trained.positions + once.trained.positions);

  std::vector<std::string> reckless = brief;
  reckless.emplace_back("learner.inherited_positions=0");
  EXPECT_GT(largest_change(shipped, trained(set_up(folder / "third", reckless, "shipped"))), 1e-2);
}

/// Notes the width of each network that it is asked to play with.
struct Widths final : LocalSupply {
  explicit Widths(const RunSetup& setup) : LocalSupply(setup.rules, setup.settings, {}) {}
  void order(const Model& model, const Order& order) override {
    seen.push_back(model.architecture.width);
    LocalSupply::order(model, order);
  }
  std::vector<int> seen;
};

TEST(RunSetup, ATeacherPlaysForItsStudentAtFirstEvenInAResumedRun) {
  const Scratch folder;
  const RunSetup setup =
      set_up(folder / "run",
             {"network.width=64", "run.games=100", "selfplay.round_games=10", "probe.share=0",
              "search.simulations=8", "selfplay.teacher_positions=1000"},
             "shipped");
  const Model teacher = setup.initial.value_or(Model());
  EXPECT_EQ(setup.settings.learner.inherited_positions, 0);
  EXPECT_FALSE(Trainer(setup.rules, setup.settings, setup.folder, {}, {}, &teacher).finished());

  const RunSetup resumed = set_up(folder / "run", {});
  Widths supply(resumed);
  Trainer(resumed.rules, resumed.settings, resumed.folder, {}).train(supply, false);
  EXPECT_EQ(supply.seen.front(), teacher.architecture.width);
  EXPECT_EQ(supply.seen.back(), 64);
  EXPECT_EQ(load_model(folder / "run/model.safetensors").architecture.width, 64);
}

TEST(RunSetup, ATeacherMayBeOfEitherKind) {
  const Scratch folder;
  std::vector<std::string> sets{
      "run.games=4",      "search.simulations=4", "probe.share=0",    "selfplay.games_in_flight=2",
      "network.blocks=1", "network.channels=4",   "learner.batch=32", "network.kind=resnet"};
  EXPECT_TRUE(trained(set_up(folder / "residual", sets, "shipped")).architecture.residual());
  sets.back() = "network.kind=mlp";
  const Model student = trained(set_up(folder / "plain", sets, (folder / "residual").string()));
  EXPECT_FALSE(student.architecture.residual());
  EXPECT_GT(student.trained.steps, 0);
}

}  // namespace
}  // namespace kingmaker
