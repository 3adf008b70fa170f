#include "nn/compact.hpp"

#include <set>

#include "nn/native.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

Model sample(const std::string& name) { return load_model(SOURCE_DIR "/" + name + ".safetensors"); }

TEST(CompactModel, IsUnderAThirdOfTheSizeAndAnswersAlmostAlike) {
  for (const char* name : {"models/reference/checkers", "models/reference/international"}) {
    const Model model = sample(name);
    const std::string bytes = encode_compact_model(model);
    EXPECT_LT(3 * bytes.size(), encode_model(model).size());
    EXPECT_THAT(bytes, HasSubstr(R"("version":"3")"));
    std::vector<Query> exact = random_queries(*rules_of(model), 500);
    std::vector<Query> rounded = exact;
    native_network(model)()->evaluate(exact);
    native_network(decode_model(bytes))()->evaluate(rounded);
    double gap = 0;
    for (size_t row = 0; row < exact.size(); ++row)
      gap += std::abs(exact[row].value.share(0, 2) - rounded[row].value.share(0, 2)) / 500;
    EXPECT_LT(gap, 0.005) << name;
  }
}

TEST(CompactModel, IsReadAsAPlainOneWithAllItsExperts) {
  const Model model = sample("tests/formats/v3/experts");
  const Model read = decode_model(encode_compact_model(model));
  ASSERT_EQ(read.tensors.size(), model.tensors.size());
  for (const auto& [name, tensor] : model.tensors) {
    const float largest =
        std::abs(std::ranges::max(tensor.values, {}, [](float x) { return x * x; }));
    EXPECT_THAT(read.values(name),
                testing::Pointwise(testing::FloatNear(largest / 254 + 1.0F / 1020), tensor.values));
  }
}

TEST(CompactModel, FewerBitsLeaveFewerValues) {
  const Model model = sample("models/reference/checkers");
  const std::vector<float>& exact = model.values("policy.weight");
  const std::vector<float> read =
      decode_model(encode_compact_model(model, 4)).values("policy.weight");
  const auto width = static_cast<size_t>(model.architecture.width);
  for (size_t row = 0; row < read.size(); row += width) {
    const std::set<float> values(&read[row], &read[row] + width);
    EXPECT_LE(values.size(), 15);
    const float step = std::max(-*values.begin(), *values.rbegin()) / 7;
    for (size_t at = row; at < row + width; ++at) ASSERT_NEAR(read[at], exact[at], 0.501 * step);
  }
}

TEST(CompactModel, DamageAndAScaleThatDoesNotFitAreNamed) {
  Model model = sample("models/reference/kalah");
  std::string bytes = encode_compact_model(model);
  ++bytes[bytes.size() / 2];
  EXPECT_ERROR(decode_model(bytes), "checksum");
  model.tensors["value.weight.scale"] = {{1, 2}, {1, 1}};
  EXPECT_ERROR(decode_model(encode_model(model)), "'value.weight' is of bytes, and has no scale");
  EXPECT_ERROR(encode_compact_model(sample("tests/formats/v1/resnet")), "residual");
}

}  // namespace
}  // namespace kingmaker
