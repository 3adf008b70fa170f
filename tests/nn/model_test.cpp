#include "nn/model.hpp"

#include "nn/native.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

Model kalah_model() { return untrained_model(make_rules("kalah")->info(), {}, 5); }

TEST(ModelFile, KeepsWeightsRulesAndProvenance) {
  Model model = kalah_model();
  model.trained = {1, 2, 3, 4.5};
  model.config = "game = \"kalah\"\n";
  const Model read = decode_model(encode_model(model));
  EXPECT_TRUE(read.tensors == model.tensors);
  EXPECT_EQ(read.rules, model.rules);
  EXPECT_EQ(read.config, model.config);
  EXPECT_EQ(read.trained.steps, 3);
  EXPECT_EQ(read.seed, 5);
}

TEST(ModelFile, IsSavedAndLoadedByItsPath) {
  const Scratch folder;
  save_model(kalah_model(), folder / "model");
  EXPECT_TRUE(load_model(folder / "model").tensors == kalah_model().tensors);
  EXPECT_ERROR(load_model(folder / "absent"), "No such file");
}

TEST(ModelFile, SaysHowItIsUnreadable) {
  const std::string bytes = encode_model(kalah_model());
  for (const size_t length : {size_t{0}, size_t{5}, size_t{100}, bytes.size() - 1}) {
    EXPECT_ERROR(decode_model(bytes.substr(0, length)), "cut short");
  }
  EXPECT_ERROR(decode_model("PK\3\4 a zip file of some other program"), "not a safetensors file");
  EXPECT_ERROR(decode_model(encode_safetensors({}, {"pt", 1})), "not a kingmaker-model");
  EXPECT_ERROR(decode_model(encode_safetensors({}, {"kingmaker-model", 99})), "version 99");
}

TEST(ModelFile, NoChangedByteGivesDifferentWeights) {
  const Model model = kalah_model();
  const std::string bytes = encode_model(model);
  Random random(1);
  int refused = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::string changed = bytes;
    changed[random.below(trial % 2 == 0 ? 1200 : static_cast<int>(bytes.size()))] ^=
        static_cast<char>(1 + random.below(255));
    try {
      EXPECT_TRUE(decode_model(changed).tensors == model.tensors);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 390);
}

TEST(ModelFile, RefusesAnotherGameAndOtherRules) {
  EXPECT_ERROR(require_fit(kalah_model(), make_rules("checkers")->info()),
               "for kalah (capture=empty,stones=4), not checkers");
  EXPECT_ERROR(require_fit(kalah_model(), make_rules("kalah", {{"capture", "standard"}})->info()),
               "capture=standard");
}

TEST(ModelFile, FitsAlthoughItsOptionsAreOlderOrNewerThanOurs) {
  Model model = kalah_model();
  for (const RuleOptions& options :
       {RuleOptions{{"stones", "4"}}, {{"stones", "4"}, {"capture", "empty"}, {"pie", "off"}}}) {
    model.rules = options;
    EXPECT_EQ(rules_of(model)->info().label(), "kalah");
    EXPECT_NO_THROW(require_fit(model, make_rules("kalah")->info()));
    EXPECT_ERROR(require_fit(model, make_rules("kalah", {{"capture", "standard"}})->info()),
                 "the model is for");
  }
}

TEST(ShippedModels, EachFitsTheVariantThatItIsNamedForAndIsSmall) {
  int found = 0;
  for (const SharedRules& rules : all_variants()) {
    const Path path = Path(SOURCE_DIR) / "models" / (rules->info().label() + ".safetensors");
    if (!exists(path)) continue;
    ++found;
    EXPECT_NO_THROW(require_fit(load_model(path), rules->info()));
    EXPECT_LT(file_size(path), 2'000'000);
  }
  EXPECT_EQ(found, 12);
}

TEST(NativeKernels, AnAnswerDoesNotDependOnWhatWasEvaluatedBefore) {
  const SharedRules rules = make_rules("checkers");
  for (const std::string& target : vector_targets()) {
    const EvaluatorSource network = native_network(untrained_model(rules->info(), {}, 1), target);
    std::vector<Query> queries = random_queries(*rules, 200);
    network()->evaluate(queries);
    for (const Query& answered : queries) {
      Query alone = answered;
      EXPECT_NEAR(network()->evaluate_odds(alone), log_odds(answered.value), 2e-3);
      network()->evaluate({&alone, 1});
      EXPECT_EQ(alone.value.win, answered.value.win);
      EXPECT_EQ(alone.logits[0], answered.logits[0]);
    }
  }
}

}  // namespace
}  // namespace kingmaker
