#include "train/trainer.hpp"

#include <thread>

#include "engine/rules_of.hpp"
#include "engine/search/simple_players.hpp"
#include "nn/native.hpp"
#include "tests/support/pile.hpp"
#include "tests/support/short_runs.hpp"
#include "train/trial.hpp"

namespace kingmaker {
namespace {

TEST(Trainer, ASeedAndABudgetInGamesFixTheWeights) {
  const Scratch folder;
  Settings settings = brief(100);
  const Model first = train(settings, folder / "a");
  EXPECT_EQ(first.trained.games, 100);
  EXPECT_TRUE(train(settings, folder / "b").tensors == first.tensors);
  settings.seed = 2;
  EXPECT_FALSE(train(settings, folder / "c").tensors == first.tensors);
}

void expect_that_stops_do_not_show(Settings settings, const Model* initial) {
  const Scratch folder;
  settings.replay = {.min_positions = 2000, .share = 0.1};
  std::set<int64_t> stops;
  // The stops fall wherever the clock puts them, and none may show in the result.
  for (auto pause = std::chrono::milliseconds(5); !stops.contains(settings.games);
       pause += pause / 2) {
    Trainer trainer(make_rules("checkers"), settings, folder / "stopped", std::nullopt, {},
                    stops.empty() ? initial : nullptr);
    std::atomic<bool> stop = false;
    const std::jthread alarm([&] {
      std::this_thread::sleep_for(pause);
      stop = true;
    });
    trainer.train(stop);
    stops.insert(trainer.totals().games);
  }
  EXPECT_GT(stops.size(), 2);
  Trainer(make_rules("checkers"), settings, folder / "unbroken", std::nullopt, {}, initial)
      .train(kNever);
  EXPECT_TRUE(load_model(folder / "stopped/model.safetensors").tensors ==
              load_model(folder / "unbroken/model.safetensors").tensors);
}

TEST(Trainer, AStoppedAndResumedRunEndsWithTheSameWeights) {
  expect_that_stops_do_not_show(brief(400), nullptr);
}

TEST(Trainer, SoDoesOneThatGainsExperts) {
  Settings settings = brief(600);
  settings.experts = 3;
  settings.expert_positions = 4000;
  expect_that_stops_do_not_show(settings, nullptr);
}

TEST(Trainer, SoDoesOneOnManyThreadsWithATeacherAndGuidance) {
  Settings settings = brief(800);
  settings.threads = 16;
  settings.network.width = 64;
  settings.learner.batch = 1536;
  settings.guided_games = 400;
  settings.teacher_positions = 20'000;
  const Model teacher = untrained_model(make_rules("checkers")->info(), {.width = 128}, 2);
  expect_that_stops_do_not_show(settings, &teacher);
}

TEST(Trainer, TwoRoundsAreAlwaysOnOrderAndNoWeightsAreOlderThanThat) {
  struct Noting : LocalSupply {
    using LocalSupply::LocalSupply;
    void order(const Model& model, const Order& order) override {
      EXPECT_EQ(model.trained.games, 16 * std::max(ordered++ - 1, 0));
      LocalSupply::order(model, order);
    }
    Delivery take() override {
      EXPECT_EQ(ordered - taken++, 2);
      return LocalSupply::take();
    }
    int ordered = 0;
    int taken = 0;
  };
  const Scratch folder;
  Noting supply(make_rules("checkers"), brief(96), {});
  Trainer(make_rules("checkers"), brief(96), folder.path(), std::nullopt).train(supply, kNever);
  EXPECT_EQ(supply.taken, 6);
}

TEST(Trainer, SaysWhichSideHoldsItBack) {
  const auto limit = [](int simulations, double reuse) {
    Settings settings = brief(0);
    settings.episode.search.simulations = simulations;
    settings.learner.reuse = reuse;
    settings.round_games = 2;
    const Load load = trial_run(make_rules("checkers"), settings, nullptr, 1, kNever).load;
    EXPECT_THAT(load.busy, testing::AllOf(testing::Gt(0), testing::Le(1)));
    return load.limit();
  };
  EXPECT_EQ(limit(200, 0.1), "players");
  EXPECT_EQ(limit(2, 200), "learner");
}

TEST(Trainer, ATrialOfADeviceGivesItsFiguresOrTheCauseOfItsFailure) {
  std::string told;
  const auto tell = [&](const std::string& text) { told = text; };
  const auto tries = [&](const char* device) {
    return learns_faster_on(device, make_rules("checkers"), brief(0), false, kNever,
                            {.warn = tell, .note = tell});
  };
  EXPECT_FALSE(tries("cuda:99"));
  EXPECT_THAT(told, HasSubstr("cuda:99 is missing"));
  const bool faster = tries("cpu");
  EXPECT_THAT(told, HasSubstr("samples a second on the cores"));
  EXPECT_NE(told.find("stays idle") != std::string::npos, faster);
}

TEST(Trainer, OnTheProcessorsClockTimeSpentWaitingDoesNotCount) {
  const Scratch folder;
  Settings settings = brief(0);
  settings.clock = "cpu";
  settings.seconds = 1.3;
  const TrainingObserver dawdler{
      .on_progress = [](const Metrics&) { std::this_thread::sleep_for(std::chrono::seconds(1)); }};
  const double before = cpu_seconds();
  const Model model = train(make_rules("checkers"), settings, folder.path(), {}, dawdler);
  EXPECT_GE(model.trained.seconds, 1.3);
  EXPECT_GE(cpu_seconds() - before, model.trained.seconds);
}

TEST(Trainer, AShortSeededRunLearns) {
  for (const auto& [game, games] : {std::pair{"checkers", 1500}, {"kalah", 3000}}) {
    const SharedRules rules = make_rules(game);
    const Scratch folder;
    const auto score = [&](const Model& model) {
      const Entrant policy{"policy", [&] { return make_policy_player(native_network(model)()); }};
      return play_match(rules, {policy, Entrant{"random", make_random_player}},
                        generate_openings(*rules, 100))
          .score()
          .mean;
    };
    EXPECT_LT(score(untrained_model(rules->info(), {}, 1)), 0.7) << game;
    EXPECT_GT(score(train(rules, brief(games), folder / "run")), 0.85) << game;
  }
}

TEST(Trainer, AGameFromOutsideTheEngineTrainsToPerfectPlay) {
  const SharedRules rules = std::make_shared<RulesOf<example::Pile>>(example::Pile());
  const Scratch folder;
  const auto player =
      make_policy_player(native_network(train(rules, brief(6000), folder / "run"))());
  for (int stones = 1; stones <= example::Pile::kStones; ++stones) {
    if (stones % 4 == 0) continue;
    const auto board = rules->board(fmt::format("{}:first", stones));
    EXPECT_EQ(board->move_text(player->think(*board, {}).move), fmt::format("T{}", stones % 4))
        << stones;
  }
}

TEST(Trainer, TrainsWithSixSeatsOnBatchedLibTorch) {
  Settings settings = brief(12);
  settings.round_games = 4;
  settings.evaluator = "torch";
  settings.games_in_flight = 4;
  settings.episode.max_moves = 6;
  const Scratch folder;
  const SharedRules rules = make_rules("chinese-checkers", {{"players", "6"}});
  const Model model = train(rules, settings, folder / "run");
  EXPECT_GT(model.trained.steps, 0);
  EXPECT_NE(model.fingerprint(), untrained_model(rules->info(), {}, 1).fingerprint());
}

TEST(Trainer, AFinishedRunIsLeftAloneUnlessItIsExtended) {
  const Scratch folder;
  const Model first = train(brief(48), folder / "run");
  EXPECT_EQ(train(brief(48), folder / "run").fingerprint(), first.fingerprint());
  EXPECT_EQ(
      train(make_rules("checkers"), brief(48), folder / "run", Budget{true, 48}).trained.games, 96);
}

TEST(Trainer, ARunOfOneRoundStillLearns) {
  Settings settings = brief(100);
  settings.round_games = 128;
  const Scratch folder;
  const Model model = train(settings, folder / "run");
  EXPECT_EQ(model.trained.games, 100);
  EXPECT_EQ(model.trained.steps, model.trained.positions * 3 / settings.learner.batch);
  EXPECT_NE(model.fingerprint(),
            untrained_model(make_rules("checkers")->info(), {}, 1).fingerprint());
}

// Without the bound, the round and the probe would each take hours.
TEST(Trainer, ItsTimeEndsALongRoundAndALongProbe) {
  Settings settings = brief(0);
  settings.seconds = 2;
  settings.round_games = 16'384;
  settings.probe = {.depth = 20, .simulations = 100'000, .share = 0.04};
  const Scratch folder;
  const Model model = train(settings, folder / "run");
  EXPECT_GT(model.trained.steps, 0);
  EXPECT_LT(model.trained.games, settings.round_games);

  settings.seconds = 0.1;
  settings.network.width = 4096;
  settings.episode = {.search = {.simulations = 100'000}, .opening_plies = 0, .settled_chance = 2};
  EXPECT_ERROR(train(settings, folder / "other"), "no game ended");
}

TEST(Trainer, SaysWhenItsGamesEndedBeforeAnySearch) {
  Settings settings = brief(2);
  settings.episode.opening_plies = 200;
  settings.episode.max_moves = 1;
  const Scratch folder;
  EXPECT_ERROR(train(settings, folder / "run"), "within its random opening");
}

TEST(Trainer, NeverOverwritesAnotherRunOrOtherFiles) {
  const Scratch folder;
  folder.write("config.toml", "# of some other program");
  EXPECT_ERROR(train(brief(16), folder.path()), "holds other files");
  {
    const Trainer first(make_rules("checkers"), brief(16), folder / "run", std::nullopt);
    EXPECT_ERROR(train(brief(16), folder / "run"), "another trainer");
  }
  EXPECT_ERROR(train(make_rules("kalah"), brief(16), folder / "run"),
               "game is checkers, not kalah");
  std::filesystem::remove_all(folder / "run/resume");
  EXPECT_ERROR(train(brief(16), folder / "run"), "nothing to resume from");
}

TEST(Trainer, SettingsThatCannotFitInMemoryAreRefusedBeforeAnythingIsWritten) {
  Settings settings = brief(16);
  settings.replay.megabytes = 10'000'000;
  const Scratch folder;
  EXPECT_ERROR(train(settings, folder / "run"), "replay.megabytes");
  EXPECT_FALSE(exists(folder / "run"));
}

TEST(RunFolder, ThinningKeepsTheFirstTheNewestAndTheBest) {
  const Scratch folder;
  const RunFolder run(folder.path());
  make_folder(run.checkpoint_folder());
  make_folder(run.ratings_folder());
  for (int64_t steps = 1; steps <= 40; ++steps) write_file(run.checkpoint(steps), "");
  write_file(run.best_marker(), run.checkpoint(38).filename().string() + "\n");
  run.thin_checkpoints(5);
  EXPECT_THAT(run.checkpoints(),
              testing::AllOf(testing::SizeIs(5),
                             testing::IsSupersetOf(
                                 {run.checkpoint(1), run.checkpoint(38), run.checkpoint(40)})));
}

TEST(ReplayWindow, GrowsWithTheRunUpToItsCap) {
  const SharedRules rules = make_rules("checkers");
  const Samples round =
      SelfPlay(rules, {.settled_chance = 2}, 1).play(blank_network, 8, 1, kNever).samples;
  ReplayWindow window;
  for (int64_t rounds = 1; rounds <= 400; ++rounds) {
    window.add(round);
    window.trim({.min_positions = round.size(), .share = 0.5, .megabytes = 1},
                rounds * round.size());
    EXPECT_EQ(window.size() / round.size(),
              std::min<int64_t>(
                  {rounds, 1 + (rounds + 1) / 2, (1 << 20) / static_cast<int64_t>(round.bytes())}));
  }
}

}  // namespace
}  // namespace kingmaker
