#include "train/sample_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <zstd.h>
#include <algorithm>
#include <cstring>
#include <deque>
#include <memory>

#include "engine/catalog.hpp"
#include "io/error.hpp"
#include "io/files.hpp"
#include "io/text.hpp"
#include "storage/run_folder.hpp"
#include "train/config.hpp"

namespace kingmaker {
namespace {

constexpr std::string_view kMagic = "kingmaker-samples";
constexpr int kShardVersion = 1;

/// One frame of the parts, which are never joined in memory.
std::string compress(const std::vector<std::string_view>& parts) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setPledgedSrcSize(context.get(), size);
  std::string packed;
  std::string buffer(ZSTD_CStreamOutSize(), '\0');
  for (const std::string_view& part : parts) {
    const bool last = &part == &parts.back();
    ZSTD_inBuffer in{part.data(), part.size(), 0};
    for (size_t left = 1; last ? left > 0 : in.pos < in.size;) {
      ZSTD_outBuffer out{buffer.data(), buffer.size(), 0};
      left = ZSTD_compressStream2(context.get(), &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
      if (ZSTD_isError(left) != 0)
        throw Error("cannot compress samples: {}", ZSTD_getErrorName(left));
      packed.append(buffer, 0, out.pos);
    }
  }
  return packed;
}

std::string decompress(std::string_view packed) {
  const unsigned long long size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  // Samples shrink about threefold. zstd's error codes are too large as well.
  constexpr size_t kMaxRatio = 1000;
  if (size > std::min(kMaxShardBytes, kMaxRatio * packed.size()))
    throw Error("it is not a file of samples");
  std::string plain(size, '\0');
  const size_t written = ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size());
  if (ZSTD_isError(written) != 0) throw Error("it is damaged: {}", ZSTD_getErrorName(written));
  return plain;
}

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "samples-";
constexpr std::string_view kSuffix = ".zst";

}  // namespace

std::string encode_shard(std::string_view label, const std::vector<const Samples*>& rounds) {
  std::string header = fmt::format("{} {} {}", kMagic, kShardVersion, label);
  for (const Samples* round : rounds) header += fmt::format(" {}", round->words().size());
  std::vector<std::string_view> parts{header += '\n'};
  for (const Samples* round : rounds) {
    parts.emplace_back(reinterpret_cast<const char*>(round->words().data()),
                       round->words().size() * sizeof(uint16_t));
  }
  return compress(parts);
}

std::vector<Samples> decode_shard(std::string_view bytes, const GameInfo& game) {
  const std::string plain = decompress(bytes);
  const size_t header_end = plain.find('\n');
  const std::vector<std::string_view> header = words(std::string_view(plain).substr(0, header_end));
  if (header_end == std::string::npos || header.size() < 3 || header[0] != kMagic) {
    throw Error("it is not a file of samples");
  }
  require_format_version("it", to_integer(header[1]).value_or(0), kShardVersion);
  if (header[2] != game.label())
    throw Error("its samples are of {}, not {}", excerpt(header[2]), game.label());
  std::vector<Samples> rounds;
  size_t offset = header_end + 1;
  for (size_t index = 3; index < header.size(); ++index) {
    const int64_t count = to_integer(header[index]).value_or(-1);
    if (count < 0 || static_cast<size_t>(count) > (plain.size() - offset) / sizeof(uint16_t)) {
      throw Error("it is cut short");
    }
    std::vector<uint16_t> round(count);
    if (count > 0) std::memcpy(round.data(), plain.data() + offset, count * sizeof(uint16_t));
    offset += count * sizeof(uint16_t);
    rounds.emplace_back(std::move(round), game.encoding);
  }
  return rounds;
}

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
