#include "engine/games/draughts/tablebase/balance_file.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <cstring>

#include "engine/games/draughts/tablebase/header.hpp"
#include "io/compression.hpp"

namespace kingmaker::draughts {
namespace {

constexpr int kLargeVersion = 2;
using Offset = uint32_t;

std::string stream_of(std::span<const Entry> entries) {
  std::string bytes(2 * kBlockEntries, '\0');
  bool wide = false;
  for (size_t at = 0; at < entries.size(); ++at) {
    bytes[at] = static_cast<char>(entries[at].code);
    bytes[kBlockEntries + at] = static_cast<char>(entries[at].code >> 8);
    wide |= entries[at].code > UINT8_MAX;
  }
  if (!wide) bytes.resize(kBlockEntries);
  return deflated(bytes);
}

}  // namespace

Path BalanceFile::folder_of(const Variant& variant, const Path& cache) {
  return cache / fmt::format("{}.v{}", variant.name, kLargeVersion);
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
  return has_table_header(file, kLargeVersion, subject_) &&
         file.size() >= kTableHeaderBytes + (blocks() + 1) * sizeof(Offset) &&
         file.size() == kTableHeaderBytes + start_of(blocks());
}

bool BalanceFile::is_whole() const {
  return looks_whole() && is_whole_table(mapped_.bytes(), kLargeVersion, subject_);
}

bool BalanceFile::exists() const {
  std::error_code unreadable;
  if (!std::filesystem::exists(path_, unreadable)) return false;
  require_own_table(path_, kLargeVersion);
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

void BalanceFile::write(std::span<const Entry> entries) {
  std::vector<std::string> streams(blocks());
  tbb::parallel_for(size_t{0}, streams.size(), [&](size_t block) {
    const auto rest = entries.subspan(block * kBlockEntries);
    streams[block] = stream_of(rest.first(std::min(rest.size(), kBlockEntries)));
  });
  std::string body((streams.size() + 1) * sizeof(Offset), '\0');
  for (size_t block = 0; block <= streams.size(); ++block) {
    const auto offset = static_cast<Offset>(body.size());
    std::memcpy(&body[block * sizeof offset], &offset, sizeof offset);
    if (block < streams.size()) body += streams[block];
  }
  PendingFile file(path_);
  file.write(table_header(kLargeVersion, subject_, body));
  file.write(body);
  file.commit();
  mapped_ = MappedFile(path_);
}

}  // namespace kingmaker::draughts
