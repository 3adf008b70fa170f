// The files in v1/ are what users have stored. Never rewrite them: a new version gets a new folder.
#include <zstd.h>

#include <fstream>

#include "arena/rating/kept.hpp"
#include "nn/native.hpp"
#include "nn/networks.hpp"
#include "records/pdn/reader.hpp"
#include "records/pdn/replay.hpp"
#include "tests/support/short_runs.hpp"
#include "train/config.hpp"
#include "train/sample_folder.hpp"

namespace kingmaker {
namespace {

class Version1 : public testing::Test {
 protected:
  Version1() {
    std::filesystem::copy(SOURCE_DIR "/tests/formats/v1", folder.path(),
                          std::filesystem::copy_options::recursive);
    apply_assignments(read_config(run.config()), settings);
  }

  Trainer resume() const {
    return {make_rules("checkers"),
            settings,
            run.root(),
            Budget{true, 16},
            {.on_warning = [](const std::string& text) { ADD_FAILURE() << text; }}};
  }

  SharedOracle tables() const {
    return make_rules("checkers")
        ->endgames()
        ->open({.pieces = 2, .folder = folder.path(), .on_warning = [](const std::string& text) {
                  ADD_FAILURE() << text;
                }});
  }

  /// While the digit that ends `marker` is 9, `open` must say so, and leave the file as it is.
  void expect_newer(const std::string& name, const std::string& marker,
                    const std::function<void()>& open) const {
    const std::string old = contents(folder / name);
    std::string newer = old;
    newer.at(old.find(marker) + marker.size() - 1) = '9';
    folder.write(name, newer);
    EXPECT_THAT(open, testing::ThrowsMessage<NewerFormat>(HasSubstr("version 9"))) << name;
    EXPECT_TRUE(contents(folder / name) == newer) << name;
    folder.write(name, old);
  }

  Scratch folder;
  RunFolder run{folder / "run"};
  Settings settings;
};

// The expected figures are NumPy's, by examples/evaluate.py.
TEST_F(Version1, ModelsGiveTheSameAnswers) {
  const auto board = checkers_at("");
  const auto expect = [&](const EvaluatorSource& network, double win, double draw, double logit,
                          double within) {
    Query query;
    board->describe(query);
    network()->evaluate({&query, 1});
    EXPECT_NEAR(query.value.win[0], win, within);
    EXPECT_NEAR(query.value.draw, draw, within);
    EXPECT_NEAR(query.logits[board->parse_move("9-13")], logit, within);
  };
  expect(torch_network(load_model(run.model())), 0.31723, 0.35297, 0.15043, 2e-5);
  expect(native_network(load_model(run.model())), 0.31723, 0.35297, 0.15043, 5e-3);
  expect(torch_network(load_model(folder / "resnet.safetensors")), 0.33590, 0.33164, 0.07218, 2e-5);
}

TEST(Version2, AModelWithPatternsGivesTheSameAnswers) {
  const Model model = load_model(SOURCE_DIR "/tests/formats/v2/patterns.safetensors");
  for (const auto& [network, within] :
       {std::pair{torch_network(model), 2e-5}, {native_network(model), 5e-3}}) {
    Query query;
    make_rules("italian")->start()->describe(query);
    network()->evaluate({&query, 1});
    EXPECT_NEAR(query.value.win[0], 0.32283, within);
    EXPECT_NEAR(query.value.draw, 0.36603, within);
  }
  EXPECT_THAT(encode_model(model), HasSubstr(R"("version":"2")"));
  EXPECT_THAT(encode_model(untrained_model(make_rules("italian")->info(), {}, 1)),
              HasSubstr(R"("version":"1")"));
}

void expect_answers_of_experts(const Model& model) {
  for (const auto& [network, within] :
       {std::pair{torch_network(model), 2e-5}, {native_network(model), 5e-3}}) {
    std::array<Query, 2> queries;
    for (Query& query : queries) make_rules("connect-four")->start()->describe(query);
    for (int feature = 0; feature < 30; ++feature) queries[1].features.set(feature);
    network()->evaluate(queries);
    EXPECT_NEAR(queries[0].value.draw, 0.27603, within);
    EXPECT_NEAR(queries[1].value.draw, 0.29102, within);
  }
  EXPECT_THAT(encode_model(model), HasSubstr(R"("version":"3")"));
}

TEST(Version3, AModelWithExpertsGivesTheSameAnswers) {
  expect_answers_of_experts(load_model(SOURCE_DIR "/tests/formats/v3/experts.safetensors"));
}

TEST(Version3, ACompactModelGivesTheSameAnswers) {
  expect_answers_of_experts(load_model(SOURCE_DIR "/tests/formats/v3/compact.safetensors"));
}

TEST_F(Version1, ARunResumesWithItsWeightsWindowAndHistory) {
  const std::string weights = load_model(run.model()).fingerprint();
  const std::string history = contents(run.metrics());
  EXPECT_EQ(settings.network.width, 64);
  ReplayWindow window;
  ResumeStore(run, make_rules("checkers")->info()).load(window, [](auto&) {});
  EXPECT_EQ(window.size(), 1327);

  Trainer trainer = resume();
  EXPECT_EQ(trainer.totals().steps, 39);
  EXPECT_EQ(load_model(run.model()).fingerprint(), weights);
  trainer.train(kNever);
  EXPECT_EQ(trainer.totals().games, 24 + 16);
  EXPECT_THAT(contents(run.metrics()), testing::StartsWith(history));
}

TEST(Version2, AStateGoesOnWithItsBases) {
  const RunState state =
      decode_state(contents(SOURCE_DIR "/tests/formats/state-v2/state.safetensors"));
  const Model model =
      untrained_model(make_rules("connect-four")->info(), {.width = 64, .hidden = 4}, 1);
  EXPECT_EQ(state.totals.games, 40);
  EXPECT_EQ(state.learner.bases.size(), 14);
  const LearnerState kept = Learner(model, state.learner, {}, 1).state();
  EXPECT_TRUE(kept.bases == state.learner.bases);
  EXPECT_TRUE(kept.second_moments == state.learner.second_moments);
}

TEST_F(Version1, RatingsSamplesAndTablesOpen) {
  const Results results = load_results(run.ratings_folder() / "ladder-1.json");
  EXPECT_EQ(results.size(), 14);
  EXPECT_EQ(results.at({"baseline,depth=1", "rollout,sims=200"}).sum, 8.5);

  const SampleFolder samples(folder / "samples");
  int count = 0;
  samples.read(samples.rules()->info(), [&](const Samples& round) { count += round.size(); });
  EXPECT_EQ(count, 38);

  // A king in a single corner, with the enemy's opposite, is lost.
  EXPECT_TRUE(tables()->verdict(*checkers_at("B:WK11:BK4")).outcome.won_by(1));
}

TEST_F(Version1, GamesReplay) {
  for (const auto& [name, plies] :
       {std::pair{"kalah.pdn", 66}, {"star.pdn", 403}, {"run/recent.pdn", 152}}) {
    std::ifstream file(folder / name);
    PdnReader reader(file);
    Replayer replayer(make_rules("checkers"), Replayer::kAnyGame);
    int replayed = 0;
    while (auto record = reader.next()) replayed += replayer.replay(*record).plies;
    EXPECT_EQ(replayed, plies) << name;
  }
}

TEST_F(Version1, ALaterReleasesFileIsNamedAsOneAndLeftAlone) {
  const std::string in_header = R"("version":"1)";
  expect_newer("run/model.safetensors", in_header, [&] { run.latest_model([](auto&) {}); });
  expect_newer("run/model.safetensors", in_header, [&] { resume(); });
  expect_newer("run/resume/state-00000002.safetensors", in_header, [&] { resume(); });
  expect_newer("run/config.toml", "version = 1", [&] { resume(); });
  expect_newer("run/metrics.jsonl", R"("version":1)", [&] { resume(); });
  expect_newer("run/ratings/ladder-1.json", R"("version": 1)",
               [&] { load_results(run.ratings_folder() / "ladder-1.json"); });
  tables();
  expect_newer("checkers.v2/0m1k-0m1k.tablebase", "tablebase 2", [&] { tables(); });

  const std::string header = "kingmaker-samples 9 checkers\n";
  std::string shard(1000, '\0');
  shard.resize(ZSTD_compress(shard.data(), shard.size(), header.data(), header.size(), 1));
  folder.write("run/resume/replay-00000000-00000003.zst", shard);
  EXPECT_THROW(resume(), NewerFormat);
}

}  // namespace
}  // namespace kingmaker
