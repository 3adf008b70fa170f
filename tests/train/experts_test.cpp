#include "nn/experts.hpp"

#include "nn/native.hpp"
#include "nn/networks.hpp"
#include "tests/support/short_runs.hpp"

namespace kingmaker {
namespace {

int pieces_in(const Query& query) { return query.features.count(2); }

TEST(Experts, EachPositionHasTheAnswerOfItsOwnExpertInEitherEvaluator) {
  const SharedRules rules = make_rules("checkers");
  const std::array plain{untrained_model(rules->info(), {}, 1),
                         untrained_model(rules->info(), {}, 2)};
  Model both = plain[0];
  both.tensors = {{Phases::kTensor, {{1}, {20}}}};
  for (int expert = 0; expert < 2; ++expert) {
    for (const auto& [name, tensor] : plain.at(expert).tensors)
      both.tensors[fmt::format("expert{}.{}", expert, name)] = tensor;
  }
  both = decode_model(encode_model(both));
  for (const bool native : {true, false}) {
    const auto network = [&](const Model& model) {
      return (native ? native_network(model) : torch_network(model))();
    };
    std::vector<Query> queries = random_queries(*rules, 100);
    network(both)->evaluate(queries);
    std::set<int> used;
    for (const Query& query : queries) {
      Query alone = query;
      const int expert = pieces_in(query) >= 20 ? 1 : 0;
      network(plain.at(expert))->evaluate({&alone, 1});
      EXPECT_NEAR(query.value.draw, alone.value.draw, 1e-5);
      EXPECT_NEAR(query.logits[0], alone.logits[0], 1e-4);
      used.insert(expert);
    }
    EXPECT_EQ(used.size(), 2);
  }
  both.tensors[Phases::kTensor] = {{2}, {20, 22}};
  EXPECT_ERROR(decode_model(encode_model(both)), "expert2.input.weight");
  both.tensors[Phases::kTensor] = {{2}, {20, 20}};
  EXPECT_ERROR(decode_model(encode_model(both)), "rising numbers");
}

TEST(Experts, TheWindowDrawsAPhaseAloneAndInProportion) {
  const SharedRules rules = make_rules("checkers");
  const Encoding& encoding = rules->info().encoding;
  ReplayWindow window;
  for (uint64_t seed = 0; seed < 3; ++seed)
    window.add(
        SelfPlay(rules, {.settled_chance = 2}, 1).play(blank_network, 20, seed, kNever).samples);
  const auto share_of_middle = [&](Phase phase) {
    Batch batch;
    window.draw(encoding, 4000, Random(1), batch, phase);
    int middle = 0;
    for (int row = 0; row < batch.rows; ++row) {
      const int pieces = pieces_in(batch.query(encoding, row));
      middle += pieces >= 12 && pieces < 18 ? 1 : 0;
    }
    return middle / 4000.0;
  };
  EXPECT_EQ(share_of_middle({12, 18}), 1);
  const double share =
      static_cast<double>(window.size_of({12, 18})) / static_cast<double>(window.size());
  EXPECT_NEAR(share_of_middle({}), share, 0.03);
  int middle = 0;
  for (uint64_t seed = 0; seed < 4000; ++seed) {
    const int pieces = window.draw_pieces(Random(seed));
    middle += pieces >= 12 && pieces < 18 ? 1 : 0;
  }
  EXPECT_NEAR(middle / 4000.0, share, 0.03);
}

TEST(Experts, ADivisionCopiesAnExpertAndAStepChangesOnlyOne) {
  const SharedRules rules = make_rules("checkers");
  const Model model = untrained_model(rules->info(), {}, 1);
  ReplayWindow window;
  window.add(SelfPlay(rules, {.settled_chance = 2}, 1).play(blank_network, 4, 1, kNever).samples);
  Learner learner(model, {model.tensors}, {.batch = 64}, 1);
  learner.divide_at(16);
  learner.divide_at(8);
  learner.step(
      [&](int, int rows, Batch& batch) { window.draw(model.encoding, rows, Random(1), batch); }, 0,
      0.01,
      [](int count, const auto& job) {
        for (int index = 0; index < count; ++index) job(index);
      },
      1);
  const Tensors weights = learner.state().weights;
  const Phases phases(weights);
  EXPECT_THAT(phases.bounds(), testing::ElementsAre(8, 16));
  for (int expert = 0; expert < 3; ++expert)
    EXPECT_EQ(phases.part(weights, expert) == model.tensors, expert != 1);
}

TEST(Experts, ARunGainsThemWithItsPositionsAndPassesThemOn) {
  const Scratch folder;
  Settings settings = brief(400);
  settings.experts = 3;
  settings.expert_positions = 2000;
  const Model grown = train(settings, folder / "grown");
  EXPECT_EQ(Phases(grown.tensors).experts(), 3);
  settings.expert_positions = grown.trained.positions * 2;
  EXPECT_EQ(Phases(train(settings, folder / "plain").tensors).experts(), 1);
  Trainer(make_rules("checkers"), settings, folder / "next", std::nullopt, {}, &grown)
      .train(kNever);
  EXPECT_EQ(Phases(load_model(folder / "next/model.safetensors").tensors).bounds(),
            Phases(grown.tensors).bounds());
}

}  // namespace
}  // namespace kingmaker
