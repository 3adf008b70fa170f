#include "engine/games/draughts/tablebase/balance_file.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <cstring>

#include <algorithm>
#include "io/compression.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker::draughts {
namespace {

constexpr int kTableVersion = 2;
using Offset = uint32_t;

Block block_of(std::span<const Entry> entries) {
  const bool wide =
      std::ranges::any_of(entries, [](Entry entry) { return entry.code > UINT8_MAX; });
  std::string bytes((wide ? 2 : 1) * kBlockEntries, '\0');
  for (size_t at = 0; at < entries.size(); ++at) {
    bytes[at] = static_cast<char>(entries[at].code);
    if (wide) bytes[kBlockEntries + at] = static_cast<char>(entries[at].code >> 8);
  }
  return {std::move(bytes)};
}

}  // namespace

std::vector<Block> blocks_of(std::span<const Entry> entries) {
  std::vector<Block> blocks((entries.size() + kBlockEntries - 1) / kBlockEntries);
  tbb::parallel_for(size_t{0}, blocks.size(), [&](size_t block) {
    const auto rest = entries.subspan(block * kBlockEntries);
    blocks[block] = block_of(rest.first(std::min(rest.size(), kBlockEntries)));
  });
  return blocks;
}

Path BalanceFile::folder_of(const Variant& variant, const Path& cache) {
  return cache / fmt::format("{}.v{}", variant.name, kTableVersion);
}

BalanceFile::BalanceFile(const Variant& variant, const Balance& balance, const Path& cache)
    : balance_(balance),
      subject_(fmt::format("{} {}", variant.name, balance.name())),
      path_(folder_of(variant, cache) / (balance.name() + ".tablebase")),
      mapped_(path_) {}

size_t BalanceFile::start_of(size_t block) const {
  Offset offset = 0;
  std::memcpy(&offset, &mapped_.bytes()[kTableHeaderBytes + block * sizeof offset], sizeof offset);
  return offset;
}

bool BalanceFile::looks_whole() const {
  const std::string_view file = mapped_.bytes();
  return has_table_header(file, kTableVersion, subject_) &&
         file.size() >= kTableHeaderBytes + (blocks() + 1) * sizeof(Offset) &&
         file.size() == kTableHeaderBytes + start_of(blocks());
}

bool BalanceFile::is_whole() const {
  return looks_whole() && is_whole_table(mapped_.bytes(), kTableVersion, subject_);
}

bool BalanceFile::exists() const {
  std::error_code unreadable;
  if (!std::filesystem::exists(path_, unreadable)) return false;
  require_own_table(path_, kTableVersion);
  return true;
}

std::optional<Block> BalanceFile::block(size_t number) const {
  const std::string_view body = mapped_.bytes().substr(kTableHeaderBytes);
  const size_t start = std::min(start_of(number), body.size());
  auto bytes = inflated(body.substr(start, start_of(number + 1) - start), 2 * kBlockEntries);
  if (!bytes || (bytes->size() != kBlockEntries && bytes->size() != 2 * kBlockEntries))
    return std::nullopt;
  return Block{std::move(*bytes)};
}

void BalanceFile::write(std::span<const Block> blocks) {
  std::vector<std::string> streams(blocks.size());
  tbb::parallel_for(size_t{0}, streams.size(),
                    [&](size_t block) { streams[block] = deflated(blocks[block].bytes); });
  std::string body((streams.size() + 1) * sizeof(Offset), '\0');
  for (size_t block = 0; block <= streams.size(); ++block) {
    const auto offset = static_cast<Offset>(body.size());
    std::memcpy(&body[block * sizeof offset], &offset, sizeof offset);
    if (block < streams.size()) body += streams[block];
  }
  make_folder(path_.parent_path());
  PendingFile file(path_);
  file.write(table_header(kTableVersion, subject_, body));
  file.write(body);
  file.commit();
  mapped_ = MappedFile(path_);
}

namespace {

constexpr std::string_view kMagic = "kingmaker-tablebase";

std::string header_start(int version, std::string_view subject) {
  return fmt::format("{} {} {} crc32:", kMagic, version, subject);
}

}  // namespace

std::string table_header(int version, std::string_view subject, std::string_view body) {
  return fmt::format("{:<{}}\n",
                     fmt::format("{}{:08x}", header_start(version, subject), checksum(body)),
                     kTableHeaderBytes - 1);
}

bool has_table_header(std::string_view file, int version, std::string_view subject) {
  return file.size() >= kTableHeaderBytes && file.starts_with(header_start(version, subject));
}

bool is_whole_table(std::string_view file, int version, std::string_view subject) {
  return file.size() >= kTableHeaderBytes &&
         file.starts_with(table_header(version, subject, file.substr(kTableHeaderBytes)));
}

void require_own_table(const Path& path, int version) {
  const std::string header = start_of_file(path, kTableHeaderBytes);
  if (!kMagic.starts_with(header.substr(0, kMagic.size())))
    throw Error("{} is no file of endgame tables; move it away", path.string());
  const std::vector<std::string_view> fields = words(header);
  if (fields.size() < 2) return;
  require_format_version(path.string(), std::max<int64_t>(to_integer(fields[1]).value_or(1), 1),
                         version);
}

}  // namespace kingmaker::draughts
