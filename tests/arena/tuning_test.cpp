#include <cmath>

#include "arena/tuning/spsa.hpp"
#include "players/entrant.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

TEST(Spsa, RecoversMostOfWhatWasLostFromGamesAlone) {
  // Four axes each cost 20 Elo at the start, a fifth makes no difference, and the last has its best
  // beyond its bound.
  const auto elo_at = [](const std::vector<double>& point) {
    double elo = 10 * point[5];
    for (int axis = 0; axis < 4; ++axis) elo -= 20 * std::pow(point[axis] / 0.7, 2);
    return elo;
  };
  Spsa spsa{{{-5, 5, 0.7}, {-5, 5, -0.7}, {-5, 5, 0.7}, {-5, 5, -0.7}, {-5, 5, 0}, {-5, 0.2, 0}}};
  Random random(1);
  for (int step = 0; step < 5000; ++step) {
    const Spsa::Trial trial = spsa.trial(random.bits());
    const double chance = 1 / (1 + std::pow(10, (elo_at(trial.minus) - elo_at(trial.plus)) / 400));
    spsa.learn(trial, (random.uniform() < chance ? 0.25 : -0.25) +
                          (random.uniform() < chance ? 0.25 : -0.25));
  }
  std::vector<double> found;
  found.reserve(spsa.axes.size());
  for (const SpsaAxis& axis : spsa.axes) found.push_back(axis.mean);
  EXPECT_GT(elo_at(found), -80.0 / 4);
  EXPECT_LE(found[5], 0.2);
}

/// What a player does over the start of a game.
std::string searches_of(const PlayerSpec& spec) {
  const SharedRules rules = make_rules("checkers");
  const Entrant entrant = make_entrant(spec, rules, {});
  const auto player = entrant.make();
  std::string record;
  for (const auto board = rules->start(); board->plies() < 6;) {
    const Thought thought = player->think(*board, entrant.limits);
    record += fmt::format("{} {} {}; ", thought.move, thought.nodes, thought.score);
    board->play(thought.move);
  }
  return record;
}

TEST(Parameters, EachChangesItsSearchAndIsRefusedByTheOther) {
  const auto player = [](std::string_view search) {
    // Not the shipped model, which changes, and must be sure of some draws for calm_margin to act.
    return std::string(SOURCE_DIR "/models/reference/checkers.safetensors,tablebase=off,") +
           (search == "mcts" ? "sims=300" : "hash=1,nodes=20000");
  };
  for (const ParameterDeclaration& declared : parameter_declarations()) {
    const auto option = [&](double value) { return fmt::format(",{}={}", declared.name, value); };
    const auto searches = [&](const std::string& more) {
      return searches_of(PlayerSpec::parse(player(name_of(declared.search)) + more));
    };
    const double usual = SearchParameters().*declared.member;
    EXPECT_EQ(searches(option(usual)), searches("")) << declared.name;
    const double higher = usual + std::abs(usual) + declared.scale;
    EXPECT_NE(searches(option(higher)), searches("")) << declared.name;
    EXPECT_ERROR(searches(option(declared.high + 1)), "must be a number from");
    EXPECT_ERROR(searches_of(PlayerSpec::parse(
                     player(declared.search == SearchKind::kMcts ? "" : "mcts") + option(usual))),
                 "no option");
  }
  EXPECT_THAT(contents(SOURCE_DIR "/docs/tuning.md"), HasSubstr(parameters_table()));
}

TEST(Parameters, AModelsOwnComeBetweenTheDefaultsAndThePlayers) {
  const Scratch folder;
  Model model = shipped_model(make_rules("checkers")->info());
  model.search = {{"reduction", "0.9"}, {"cut_margin", "5"}, {"of_a_later_release", "1"}};
  save_model(model, folder / "tuned.safetensors");
  const std::string limits = ",tablebase=off,hash=1,depth=9,cut_margin=60";
  EXPECT_EQ(searches_of(PlayerSpec::parse((folder / "tuned.safetensors").string() + limits)),
            searches_of(PlayerSpec::parse("shipped,reduction=0.9" + limits)));
}

}  // namespace
}  // namespace kingmaker
