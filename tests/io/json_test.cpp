#include "io/json.hpp"

#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

TEST(JsonNumbers, AreReadAsIntegersOnlyIfTheyAreWholeAndFit) {
  EXPECT_EQ(Json::parse("[-2147483648,2147483647]").get<std::vector<int>>(),
            (std::vector{INT32_MIN, INT32_MAX}));
  EXPECT_EQ(Json::parse("18446744073709551615").get<uint64_t>(), UINT64_MAX);
  for (const char* text : {"2147483648", "-2147483649", "4294967297", "1.5", "7e22", "true"}) {
    EXPECT_THROW(Json::parse(text).get<int>(), Json::exception) << text;
    EXPECT_THROW(SortedJson::parse(text).get<int>(), Json::exception) << text;
  }
  EXPECT_THROW(Json::parse("-1").get<uint64_t>(), Json::exception);
  EXPECT_THROW(Json::parse("9223372036854775808").get<int64_t>(), Json::exception);
}

}  // namespace
}  // namespace kingmaker
