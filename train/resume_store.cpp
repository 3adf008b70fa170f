#include "train/resume_store.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>

#include "io/error.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "train/sample_folder.hpp"

namespace kingmaker {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Totals, games, positions, steps, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Budget, in_games, amount)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, budget, origin, origin_share, warm_from)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoundRange, first, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunState, totals, plan, samples_owed, first_round, shards)

namespace {

constexpr FileFormat kStateFormat{"kingmaker-state", 2};

/// Each group of tensors, with the prefix of its names.
template <class State>
auto groups_of(State& state) {
  return std::array{std::pair{"weights/", &state.learner.weights},
                    std::pair{"first_moments/", &state.learner.first_moments},
                    std::pair{"second_moments/", &state.learner.second_moments},
                    std::pair{"bases/", &state.learner.bases},
                    std::pair{"earlier_weights/", &state.earlier_weights}};
}

constexpr std::string_view kStatePrefix = "state-";
constexpr std::string_view kStateSuffix = ".safetensors";
constexpr std::string_view kShardPrefix = "replay-";

std::string encode_state(RunState state) {
  TensorFile file{{{"progress", nlohmann::json(state).dump()}}, {}};
  file.metadata["earlier_positions"] = std::to_string(state.earlier_positions);
  for (const auto& [prefix, group] : groups_of(state)) {
    for (auto& [name, tensor] : *group) file.tensors[prefix + name] = std::move(tensor);
  }
  return encode_safetensors(file, kStateFormat);
}

/// All of a saved state but the learner's part.
RunState progress_in(const Metadata& metadata) {
  const std::string progress = TensorFile{metadata, {}}.entry("progress");
  require_json_limits(progress);
  try {
    return nlohmann::json::parse(progress).get<RunState>();
  } catch (const nlohmann::json::exception&) {
    throw Error("its record of progress is damaged");
  }
}

/// The newest saved state whose header can be read, without the learner's part.
std::optional<RunState> saved_progress(const RunFolder& run) {
  auto files = numbered_files(run.resume_folder(), kStatePrefix, kStateSuffix);
  for (; !files.empty(); files.pop_back()) {
    try {
      return progress_in(read_metadata(files.back().second));
    } catch (const Error&) {
      // It is damaged, or a trainer has just replaced it.
    }
  }
  return std::nullopt;
}

}  // namespace

RunState decode_state(std::string_view bytes) {
  TensorFile file = decode_safetensors(bytes, kStateFormat);
  RunState state = progress_in(file.metadata);
  state.earlier_positions = to_integer(file.metadata["earlier_positions"]).value_or(0);
  for (auto& [name, tensor] : file.tensors) {
    for (const auto& [prefix, group] : groups_of(state)) {
      if (name.starts_with(prefix)) std::swap((*group)[name.substr(name.find('/') + 1)], tensor);
    }
  }
  return state;
}

ResumeStore::ResumeStore(const RunFolder& run, GameInfo game)
    : folder_(run.resume_folder()), game_(std::move(game)) {}

Path ResumeStore::shard_path(const RoundRange& rounds) const {
  return folder_ / fmt::format("{}{:08}-{:08}.zst", kShardPrefix, rounds.first, rounds.end);
}

std::optional<RunState> ResumeStore::load(ReplayWindow& window, const Warn& warn) {
  auto files = numbered_files(folder_, kStatePrefix, kStateSuffix);
  if (files.empty()) return std::nullopt;
  next_serial_ = files.back().first + 1;
  std::ranges::reverse(files);
  for (const auto& [serial, path] : files) {
    try {
      RunState state = decode_state(read_tensor_file(path));
      window = read_window(state, warn);
      if (window.first_round() != state.first_round) {
        std::erase_if(state.shards,
                      [&](RoundRange shard) { return shard.end <= window.first_round(); });
      }
      serial_ = serial;
      shards_ = saved_shards_ = state.shards;
      return state;
    } catch (const NewerFormat& error) {
      throw NewerFormat("cannot resume from {}: {}", path.string(), error.what());
    } catch (const Error& error) {
      warn(fmt::format("cannot resume from {}: {}", path.string(), error.what()));
    }
  }
  throw Error("every saved state in {} is damaged; the run's models can still be played",
              folder_.string());
}

/// Samples are cheap to make again and weights are not, so a damaged shard costs only the samples
/// up to its end.
ReplayWindow ResumeStore::read_window(const RunState& state, const Warn& warn) const {
  ReplayWindow window(state.first_round);
  for (const RoundRange& shard : state.shards) {
    try {
      std::vector<Samples> rounds =
          decode_shard(read_file(shard_path(shard), kMaxShardBytes), game_);
      if (std::ssize(rounds) != shard.end - shard.first)
        throw Error("it has the wrong number of rounds");
      for (int64_t round = std::max(shard.first, window.end_round()); round < shard.end; ++round) {
        window.add(std::move(rounds[round - shard.first]));
      }
    } catch (const NewerFormat&) {
      throw;
    } catch (const Error& error) {
      warn(fmt::format("going on without the samples up to {}: {}", shard_path(shard).string(),
                       error.what()));
      window = ReplayWindow(shard.end);
    }
  }
  return window;
}

void ResumeStore::spill(const ReplayWindow& window) {
  int64_t next = std::max(window.first_round(), shards_.empty() ? 0 : shards_.back().end);
  while (next < window.end_round()) {
    RoundRange shard{next};
    std::vector<const Samples*> rounds;
    for (size_t bytes = 0; next < window.end_round() && bytes < kShardBytes; ++next)
      bytes += rounds.emplace_back(&window.round(next))->bytes();
    shard.end = next;
    write_file(shard_path(shard), encode_shard(game_.label(), rounds));
    shards_.push_back(shard);
  }
}

void ResumeStore::save(RunState state, const ReplayWindow& window) {
  make_folder(folder_);
  spill(window);
  std::erase_if(shards_, [&](RoundRange shard) { return shard.end <= window.first_round(); });
  state.first_round = window.first_round();
  state.shards = shards_;
  write_file(folder_ / fmt::format("{}{:08}{}", kStatePrefix, next_serial_, kStateSuffix),
             encode_state(std::move(state)));
  delete_unneeded();
  serial_ = next_serial_++;
  saved_shards_ = shards_;
}

void ResumeStore::delete_unneeded() const {
  for (const auto& [serial, path] : numbered_files(folder_, kStatePrefix, kStateSuffix)) {
    if (serial != serial_ && serial != next_serial_) std::filesystem::remove(path);
  }
  std::set<Path> needed;
  for (const auto* list : {&shards_, &saved_shards_}) {
    for (const RoundRange& shard : *list) needed.insert(shard_path(shard));
  }
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (entry.path().filename().string().starts_with(kShardPrefix) &&
        entry.path().extension() == ".zst" && !needed.contains(entry.path())) {
      std::filesystem::remove(entry.path());
    }
  }
}

std::optional<double> RunStatus::seconds_left() const {
  if (!plan.budget.in_games) return plan.left(totals);
  if (totals.games == 0) return std::nullopt;
  return plan.left(totals) * totals.seconds / static_cast<double>(totals.games);
}

Totals totals_in(const Path& model) {
  Metadata about = read_metadata(model);
  const auto count = [&](const char* key) { return to_integer(about[key]).value_or(0); };
  return {count("games"), count("positions"), count("steps"),
          to_real(about["seconds"]).value_or(0)};
}

RunStatus status_of(const RunFolder& run, const Settings& settings) {
  // A trainer saves its last state before it lets go of the lock, so the lock is asked first.
  RunStatus status{run.is_training(), {budget_of(settings)}};
  if (const std::optional<RunState> saved = saved_progress(run))
    return {status.training, saved->plan, saved->totals};
  try {
    status.totals = totals_in(run.model());
  } catch (const Error&) {
    // Nothing has been saved yet.
  }
  return status;
}

}  // namespace kingmaker
