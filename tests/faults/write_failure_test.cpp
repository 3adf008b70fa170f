// The linker sends our calls of write, fsync and rename here, so that any one of them can fail.
#include <cerrno>
#include <thread>

#include "tests/support/short_runs.hpp"

namespace {

/// Asked before each call. If it returns true, the call fails as on a full disk.
std::function<bool()> disk_is_full;

bool fails() {
  if (!disk_is_full || !disk_is_full()) return false;
  errno = ENOSPC;
  return true;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
extern "C" {
ssize_t __real_write(int file, const void* bytes, size_t count);
int __real_fsync(int file);
int __real_rename(const char* from, const char* to);

/// Under test a long write takes two calls, so that a failure can tear it.
ssize_t __wrap_write(int file, const void* bytes, size_t count) {
  static thread_local bool torn = false;
  if (fails()) return -1;
  torn = disk_is_full && !torn && count > 1;
  return __real_write(file, bytes, torn ? count / 2 : count);
}
int __wrap_fsync(int file) { return fails() ? -1 : __real_fsync(file); }
int __wrap_rename(const char* from, const char* to) {
  return fails() ? -1 : __real_rename(from, to);
}
}
// NOLINTEND(bugprone-reserved-identifier)

namespace kingmaker {
namespace {

namespace fs = std::filesystem;

/// Makes every round outlast the checkpoint interval, so that each is saved if the disk is free.
class SlowSupply : public LocalSupply {
 public:
  SlowSupply(const SharedRules& rules, const Settings& settings)
      : LocalSupply(rules, settings, {}) {}

  Delivery take() override {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return LocalSupply::take();
  }
};

/// The parameter is the number of threads.
class Saving : public testing::TestWithParam<int> {
 protected:
  Saving() {
    settings.threads = GetParam();
    settings.learner.batch = GetParam() == 1 ? 128 : 768;
    settings.learner.reuse = settings.learner.batch / 40.0;
    settings.network.width = 64;
    settings.round_games = 4;
    settings.episode.search.simulations = 4;
    settings.checkpoint_seconds = 0.01;
    settings.replay = {.min_positions = 200, .share = 0};  // so that shards come and go
    unbroken = train(settings, folder / "unbroken").fingerprint();
  }
  ~Saving() override { disk_is_full = nullptr; }

  void train_and_save_each_round() {
    const SharedRules rules = make_rules("checkers");
    SlowSupply supply(rules, settings);
    Trainer(rules, settings, folder / "run", std::nullopt).train(supply, kNever);
  }

  /// What is left must need no repair, and lead to the weights of a run that nothing happened to.
  void expect_resumes(const Path& root) {
    const RunFolder run(root);
    const int64_t published = fs::exists(run.model()) ? load_model(run.model()).trained.games : 0;
    for (const Path& checkpoint : run.checkpoints()) load_model(checkpoint);
    Trainer trainer(make_rules("checkers"), settings, root, std::nullopt,
                    {.on_warning = [](const std::string& text) { ADD_FAILURE() << text; }});
    EXPECT_GE(trainer.totals().games, published);
    trainer.train(kNever);
    EXPECT_EQ(load_model(run.model()).fingerprint(), unbroken);
    for (const auto& entry : fs::recursive_directory_iterator(root))
      EXPECT_NE(entry.path().extension(), kPendingSuffix);
    fs::remove_all(root);
  }

  Scratch folder;
  Settings settings = brief(12);
  std::string unbroken;
};

TEST_P(Saving, ADiskThatFillsAtAnyStepLeavesARunThatResumes) {
  int step = 0;
  for (bool reached = true; reached; ++step) {
    SCOPED_TRACE(step);
    int calls = 0;
    disk_is_full = [&] { return calls++ >= step; };
    try {
      train_and_save_each_round();
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("No space left"));
    }
    disk_is_full = nullptr;
    expect_resumes(folder / "run");
    reached = calls > step;
  }
  EXPECT_GT(step, 50);
}

TEST_P(Saving, AKillAtAnyStepLeavesARunThatResumes) {
  std::vector<Path> copies;
  disk_is_full = [&] {
    copies.push_back(folder / std::to_string(copies.size()));
    fs::copy(folder / "run", copies.back(), fs::copy_options::recursive);
    return false;
  };
  train_and_save_each_round();
  disk_is_full = nullptr;
  EXPECT_GT(copies.size(), 50);
  for (const Path& copy : copies) {
    SCOPED_TRACE(copy);
    expect_resumes(copy);
  }
}

TEST_P(Saving, PlayersAndTheLearnerGoOnWhileTheDiskStandsStill) {
  struct Counting : SlowSupply {
    using SlowSupply::SlowSupply;
    Delivery take() override {
      ++rounds;
      return SlowSupply::take();
    }
    std::atomic<int> rounds = 0;
  };
  settings.games = 10 * settings.round_games;
  const SharedRules rules = make_rules("checkers");
  Counting supply(rules, settings);
  Trainer trainer(rules, settings, folder / "run", std::nullopt);
  bool stood = false;
  // It would never end if the loop waited for a write.
  disk_is_full = [&] {
    for (; supply.rounds > 0 && supply.rounds < 10; stood = true) std::this_thread::yield();
    return false;
  };
  trainer.train(supply, kNever);
  EXPECT_TRUE(stood);
  EXPECT_EQ(load_model(folder / "run/model.safetensors").trained.games, settings.games);
}

INSTANTIATE_TEST_SUITE_P(Threads, Saving, testing::Values(1, 16));

}  // namespace
}  // namespace kingmaker
