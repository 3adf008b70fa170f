#include "train/cluster/link.hpp"

#include <cmath>

#include "nn/networks.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

bool launched(const std::map<std::string, std::string>& variables) {
  return launched_among_others([&](const char* name) {
    return variables.contains(name) ? variables.at(name).c_str() : nullptr;
  });
}

TEST(Launch, EveryLauncherIsRecognisedAndAJobOfOneTaskIsNone) {
  EXPECT_TRUE(launched({{"OMPI_COMM_WORLD_SIZE", "2"}, {"PMIX_RANK", "0"}}));
  EXPECT_TRUE(launched({{"PMI_SIZE", "4"}}));
  EXPECT_TRUE(launched({{"PMIX_RANK", "3"}, {"SLURM_STEP_NUM_TASKS", "4"}}));
  EXPECT_TRUE(launched({{"PMIX_RANK", "0"}}));
  EXPECT_FALSE(launched({}));
  EXPECT_FALSE(launched({{"OMPI_COMM_WORLD_SIZE", "1"}, {"PMIX_RANK", "0"}}));
  EXPECT_FALSE(launched({{"PMIX_RANK", "0"}, {"SLURM_STEP_NUM_TASKS", "1"}}));
  EXPECT_FALSE(launched({{"SLURM_NTASKS", "4"}})) << "a batch script is one process";
}

TEST(Launch, RanksShareOnlyTheCoresThatTheyHaveInCommon) {
  const std::vector<int> low{0, 1, 2, 3};
  const std::vector<int> high{4, 5, 6, 7, 8, 9};
  EXPECT_EQ(share_of_cores({low, high}, 1, INFINITY), 6);
  EXPECT_EQ(share_of_cores({high, high, high}, 0, INFINITY), 2);
  EXPECT_EQ(share_of_cores({low, low, high}, 0, INFINITY), 2);
  EXPECT_EQ(share_of_cores({high, high}, 0, 4), 2);
  EXPECT_EQ(share_of_cores({{0}, {0}}, 1, INFINITY), 1);
}

TEST(Launch, RanksTakeTheGpusInTurn) {
  EXPECT_EQ(gpu_for_rank(3, 4), 3);
  EXPECT_EQ(gpu_for_rank(5, 4), 1);
  EXPECT_EQ(gpu_for_rank(3, 1), 0);
}

TEST(Launch, OnlyAmpereAndLaterComputeInBfloat16) {
  EXPECT_FALSE(has_bfloat16_arithmetic(7)) << "V100, T4 and RTX 2070";
  EXPECT_TRUE(has_bfloat16_arithmetic(8)) << "A100";
}

}  // namespace
}  // namespace kingmaker
