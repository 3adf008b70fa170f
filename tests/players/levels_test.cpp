#include "players/levels.hpp"

#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

TEST(Levels, OnlyFullStrengthPlaysTheNewestShippedModel) {
  const SharedRules rules = make_rules("kalah");
  const auto plays = [&](const Level& level, const std::string& player) {
    return model_of(level.seated(PlayerSpec::parse(player), rules->info()), rules->info())
        ->fingerprint();
  };
  const std::string path = SOURCE_DIR "/models/kalah.safetensors";
  const std::string newest = load_model(path).fingerprint();
  const std::string first =
      load_model(SOURCE_DIR "/models/reference/kalah.safetensors").fingerprint();
  ASSERT_NE(newest, first);
  for (const Level& level : levels()) {
    EXPECT_EQ(plays(level, "shipped"), level.id == "full" ? newest : first) << level.id;
    EXPECT_EQ(plays(level, path), newest) << level.id;
  }
}

TEST(Models, EachShippedVariantIsListedOnce) {
  const std::vector<std::string> labels = shipped_labels();
  EXPECT_EQ(std::ranges::count(labels, "checkers"), 1);
  EXPECT_EQ(std::ranges::count(labels, "kalah"), 1);
}

}  // namespace
}  // namespace kingmaker
