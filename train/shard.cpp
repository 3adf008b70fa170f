#include "train/shard.hpp"

#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "io/error.hpp"
#include "io/files.hpp"
#include "io/text.hpp"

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

}  // namespace kingmaker
