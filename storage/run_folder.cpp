#include "storage/run_folder.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <thread>

#include "io/text.hpp"

namespace kingmaker {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCheckpointPrefix = "step-";
constexpr std::string_view kCheckpointSuffix = ".safetensors";
constexpr std::string_view kLockName = "lock";

}  // namespace

std::vector<std::pair<int64_t, Path>> numbered_files(const Path& folder, std::string_view prefix,
                                                     std::string_view suffix) {
  std::vector<std::pair<int64_t, Path>> found;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder, missing)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(prefix) || !name.ends_with(suffix)) continue;
    const auto number =
        to_integer(name.substr(prefix.size(), name.size() - prefix.size() - suffix.size()));
    if (number) found.emplace_back(*number, entry.path());
  }
  std::ranges::sort(found);
  return found;
}

std::vector<Path> runs_in(const Path& folder) {
  std::vector<Path> runs;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder, missing)) {
    if (RunFolder(entry.path()).holds_run()) runs.push_back(entry.path());
  }
  std::ranges::sort(runs);
  return runs;
}

bool RunFolder::is_training() const { return is_locked(root_ / kLockName); }

bool RunFolder::takes_ratings() const {
  return ::access((fs::exists(ratings_folder()) ? ratings_folder() : root_).c_str(), W_OK) == 0;
}

Path RunFolder::checkpoint(int64_t steps) const {
  return checkpoint_folder() /
         fmt::format("{}{:08}{}", kCheckpointPrefix, steps, kCheckpointSuffix);
}

/// Other programs have a config.toml too; only a trainer leaves the others beside it.
bool RunFolder::holds_run() const {
  std::error_code unreadable;  // somebody else's folder
  const auto has = [&](const Path& path) { return fs::exists(path, unreadable); };
  return has(config()) && (has(root_ / kLockName) || has(resume_folder()) || has(model()));
}

std::vector<std::pair<int64_t, Path>> RunFolder::numbered_checkpoints() const {
  return numbered_files(checkpoint_folder(), kCheckpointPrefix, kCheckpointSuffix);
}

std::vector<Path> RunFolder::checkpoints() const {
  std::vector<Path> paths;
  for (auto& file : numbered_checkpoints()) {
    paths.push_back(std::move(file.second));
  }
  return paths;
}

Model RunFolder::latest_model(const Warn& warn) const {
  std::vector<Path> paths = checkpoints();
  if (fs::exists(model())) paths.push_back(model());
  if (paths.empty()) throw Error("{} is not a run folder: it has no model", root_.string());
  for (; paths.size() > 1; paths.pop_back()) {
    try {
      return load_model(paths.back());
    } catch (const NewerFormat&) {
      throw;
    } catch (const Error& error) {
      warn(fmt::format("{}; going back to {}", error.what(), paths[paths.size() - 2].string()));
    }
  }
  return load_model(paths.back());
}

Descriptor RunFolder::lock() const {
  make_folder(root_);
  for (const auto& entry : fs::directory_iterator(root_)) {
    if (holds_run() || entry.path().filename() == kLockName ||
        (is_pending_file(entry.path()) && entry.path().stem().stem() == config().filename())) {
      continue;
    }
    throw Error("{} holds other files and no run{}; choose another folder with --out",
                root_.string(), fs::exists(resume_folder()) ? "'s config.toml" : "");
  }
  Descriptor lock = try_lock_file(root_ / kLockName);
  // It may be held only by someone who is asking is_training().
  for (int tries = 0; tries < 10 && !lock.is_open(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    lock = try_lock_file(root_ / kLockName);
  }
  if (!lock.is_open()) throw Error("another trainer is using {}", root_.string());
  for (const Path& folder : {root_, checkpoint_folder(), resume_folder()}) {
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator(folder, missing)) {
      if (is_pending_file(entry.path())) fs::remove(entry.path());
    }
  }
  return lock;
}

Path RunFolder::best_checkpoint() const {
  const std::string name(trim(start_of_file(best_marker(), 4096)));
  return name.empty() ? Path() : checkpoint_folder() / name;
}

void RunFolder::thin_checkpoints(int kept) const {
  auto files = numbered_checkpoints();
  const Path best = best_checkpoint();
  while (static_cast<int>(files.size()) > kept) {
    size_t victim = 0;
    double least_gap = INFINITY;
    for (size_t index = 1; index + 1 < files.size(); ++index) {
      const double gap = std::sqrt(files[index + 1].first) - std::sqrt(files[index - 1].first);
      if (gap < least_gap && files[index].second != best) {
        victim = index;
        least_gap = gap;
      }
    }
    fs::remove(files[victim].second);
    files.erase(files.begin() + static_cast<ptrdiff_t>(victim));
  }
}

}  // namespace kingmaker
