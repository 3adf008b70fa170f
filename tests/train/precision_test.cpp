#include "nn/torch/network.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

TEST(Network, OneThatOnlyPlaysCastsItsWeightsOnce) {
  Network network(untrained_model(make_rules("checkers")->info(), {}, 1), {.mixed = true});
  const auto casts = [&] {
    return !network.parameter("input.weight").is_same(network.parameter("input.weight"));
  };
  EXPECT_TRUE(casts());
  network.freeze();
  EXPECT_FALSE(casts());
  EXPECT_EQ(network.parameter("input.weight").scalar_type(), torch::kBFloat16);
}

}  // namespace
}  // namespace kingmaker
