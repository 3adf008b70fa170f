#include "tests/fuzz/parsers.hpp"

#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

/// Changes a byte, cuts a piece out, or splices in a piece of another seed.
void mangle(std::string& text, const std::string& other, Random& random) {
  const auto place = [&](const std::string& in) { return random.below(std::ssize(in) + 1); };
  const int at = place(text);
  const int kind = random.below(3);
  if (kind == 0) text.replace(at, 1, 1, static_cast<char>(random.bits()));
  if (kind == 1) text.erase(at, 1 + random.below(8));
  if (kind == 2) {
    const int from = place(other);
    text.insert(at, other.substr(from, 1 + random.below(12)));
  }
}

class Parsers : public testing::TestWithParam<std::string> {};

TEST_P(Parsers, RefuseMangledInputWithAnErrorOrReadItBackUnchanged) {
  const Parser& parser = *std::ranges::find(parsers(), GetParam(), &Parser::name);
  Random random(1);
  int refused = 0;
  for (const std::string& seed : parser.seeds) {
    EXPECT_TRUE(parser.accepts(seed)) << seed;
    for (int trial = 0; trial < 500; ++trial) {
      std::string text = seed;
      for (int changes = 1 + random.below(3); changes > 0; --changes)
        mangle(text, parser.seeds[random.below(std::ssize(parser.seeds))], random);
      ASSERT_NO_THROW(refused += parser.accepts(text) ? 0 : 1) << text;
    }
  }
  EXPECT_GT(refused, 100);
}

INSTANTIATE_TEST_SUITE_P(All, Parsers,
                         testing::Values("notation", "pdn", "stored", "book", "requests"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace kingmaker
