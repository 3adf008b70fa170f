#include "train/sample_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <deque>

#include "engine/catalog.hpp"
#include "io/error.hpp"
#include "storage/run_folder.hpp"
#include "train/config.hpp"
#include "train/shard.hpp"

namespace kingmaker {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "samples-";
constexpr std::string_view kSuffix = ".zst";

}  // namespace

SharedRules SampleFolder::rules() const {
  const RunFolder run(root_);
  if (!run.holds_run() && !fs::exists(description()))
    throw Error("{} is neither a folder of samples nor a run", root_.string());
  const Path path = run.holds_run() ? run.config() : description();
  const Assignments assignments = read_config(path, "UTF-8");
  if (std::ranges::count(assignments, "game", &Assignment::key) == 0)
    throw Error("{} names no game, so it does not describe samples", path.string());
  Settings settings;
  apply_assignments(assignments, settings);
  return make_rules(settings.game, settings.rules);
}

std::vector<Path> SampleFolder::shards() const {
  const RunFolder run(root_);
  std::vector<Path> paths;
  std::error_code missing;
  for (const auto& entry :
       fs::directory_iterator(run.holds_run() ? run.resume_folder() : root_, missing)) {
    if (entry.path().extension() == kSuffix) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

void SampleFolder::read(const GameInfo& game, const std::function<void(Samples)>& take) const {
  int64_t count = 0;
  for (const Path& path : shards()) {
    std::vector<Samples> rounds;
    try {
      rounds = decode_shard(read_file(path, kMaxShardBytes), game);
    } catch (const Error& error) {
      if (!fs::exists(path)) continue;  // a run that is training has moved its window on
      throw Error("cannot read the samples of {}: {}", path.string(), error.what());
    }
    for (Samples& round : rounds) {
      count += round.size();
      take(std::move(round));
    }
  }
  if (count == 0) throw Error("{} holds no samples", root_.string());
}

Batch SampleFolder::newest(const GameInfo& game, int64_t wanted) const {
  std::deque<Samples> rounds;
  int64_t held = 0;
  read(game, [&](Samples round) {
    held += rounds.emplace_back(std::move(round)).size();
    for (; held - rounds.front().size() >= wanted; rounds.pop_front())
      held -= rounds.front().size();
  });
  std::vector<const uint16_t*> samples;
  for (const Samples& round : rounds) {
    for (int sample = 0; sample < round.size(); ++sample) samples.push_back(round.at(sample));
  }
  Batch batch;
  unpack(game.encoding, std::span(samples).last(std::min(held, wanted)), batch);
  return batch;
}

Descriptor SampleFolder::open_for_writing(const Settings& settings) const {
  make_folder(root_);
  Descriptor lock(::open(root_.c_str(), O_RDONLY | O_CLOEXEC));
  if (!lock.is_open()) throw Error("cannot open {}", root_.string());
  if (::flock(lock.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw Error("another process is writing to {}", root_.string());
  const bool described = start_of_file(description(), 16).starts_with("version = ");
  if (!described && !fs::is_empty(root_))
    throw Error("{} holds other files than samples; choose another folder", root_.string());
  const std::string label = make_rules(settings.game, settings.rules)->info().label();
  if (fs::exists(description()) && rules()->info().label() != label)
    throw Error("{} holds samples of {}, not {}", root_.string(), rules()->info().label(), label);
  write_file(description(), config_text(settings, /*comments=*/true));
  return lock;
}

int64_t SampleFolder::next_number() const {
  const auto files = numbered_files(root_, kPrefix, kSuffix);
  return files.empty() ? 1 : files.back().first + 1;
}

void SampleFolder::add(const GameInfo& game, const Samples& samples) const {
  write_file(root_ / fmt::format("{}{:08}{}", kPrefix, next_number(), kSuffix),
             encode_shard(game.label(), {&samples}));
}

}  // namespace kingmaker
