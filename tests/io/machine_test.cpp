#include "io/host.hpp"

#include <cmath>

#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

class Cgroups : public testing::Test {
 protected:
  void lay_out(const std::string& membership, const std::map<std::string, std::string>& files) {
    make_folder(root / "proc/self");
    root.write("proc/self/cgroup", membership);
    root.write("proc/meminfo", "MemTotal: 99000000 kB\nMemAvailable: 40000000 kB\n");
    for (const auto& [name, text] : files) {
      make_folder((root / ("sys/fs/cgroup/" + name)).parent_path());
      root.write("sys/fs/cgroup/" + name, text + "\n");
    }
  }

  /// What ./run would build with on 64 cores.
  int build_jobs() const {
    const std::string script = fmt::format("'{0}/cmake/build-jobs' '{1}' 64 >'{1}/jobs'",
                                           SOURCE_DIR, root.path().string());
    EXPECT_EQ(std::system(script.c_str()), 0);
    return std::stoi(contents(root / "jobs"));
  }

  Scratch root;
};

TEST_F(Cgroups, TheTightestOfNestedGroupsCounts) {
  lay_out("0::/slurm/job/step\n", {{"slurm/cpu.max", "1600000 100000"},
                                   {"slurm/job/cpu.max", "250000 100000"},
                                   {"slurm/job/step/cpu.max", "max 100000"},
                                   {"slurm/memory.max", "9000000000"},
                                   {"slurm/job/step/memory.max", "max"},
                                   {"other/memory.max", "1"}});
  EXPECT_EQ(cgroup_quota(root.path()).cores, 2.5);
  EXPECT_EQ(cgroup_quota(root.path()).bytes, 9e9);
  EXPECT_EQ(build_jobs(), 3);
}

TEST_F(Cgroups, Version1IsReadAlsoWhereAContainerSeesOnlyItsOwnGroup) {
  lay_out("5:memory:/docker/abc\n3:cpu,cpuacct:/job\n0::/\n",
          {{"memory/memory.limit_in_bytes", "4500000000"},
           {"cpu,cpuacct/cpu.cfs_quota_us", "-1"},
           {"cpu,cpuacct/cpu.cfs_period_us", "100000"},
           {"cpu,cpuacct/job/cpu.cfs_quota_us", "400000"},
           {"cpu,cpuacct/job/cpu.cfs_period_us", "50000"}});
  EXPECT_EQ(cgroup_quota(root.path()).cores, 8);
  EXPECT_EQ(cgroup_quota(root.path()).bytes, 4.5e9);
  EXPECT_EQ(build_jobs(), 2);
}

TEST_F(Cgroups, WithoutLimitsOnlyFreeMemoryHoldsABuildBack) {
  lay_out("0::/\n", {});
  EXPECT_EQ(cgroup_quota(root.path()).cores, INFINITY);
  EXPECT_EQ(build_jobs(), 20);
}

}  // namespace
}  // namespace kingmaker
