#include "engine/games/draughts/tablebase/balance_file.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstring>
#include <map>
#include <string_view>

#include "io/compression.hpp"
#include "io/error.hpp"
#include "io/host.hpp"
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

/// The place of a set among those of its size.
size_t rank(uint64_t squares) {
  size_t place = 0;
  int count = 0;
  for (const int square : SetBits(squares)) place += kChoose[square][++count];
  return place;
}

Path version_1_path(const Variant& variant, const Path& cache, int pieces) {
  return cache / fmt::format("{}-{}.v1.tablebase", variant.name, pieces);
}

constexpr std::string_view kMagic = "kingmaker-tablebase";

std::string header_start(int version, std::string_view subject) {
  return fmt::format("{} {} {} crc32:", kMagic, version, subject);
}

/// Whether a file begins as one of this subject does, whatever its checksum.
bool has_table_header(std::string_view file, int version, std::string_view subject) {
  return file.size() >= kTableHeaderBytes && file.starts_with(header_start(version, subject));
}

/// Reads every byte.
bool is_whole_table(std::string_view file, int version, std::string_view subject) {
  return file.size() >= kTableHeaderBytes &&
         file.starts_with(table_header(version, subject, file.substr(kTableHeaderBytes)));
}

/// Neither a later release's file nor somebody else's may be taken for a damaged one, and replaced.
void require_own_table(const Path& path, int version) {
  const std::string header = start_of_file(path, kTableHeaderBytes);
  if (!kMagic.starts_with(header.substr(0, kMagic.size())))
    throw Error("{} is no file of endgame tables; move it away", path.string());
  const std::vector<std::string_view> fields = words(header);
  if (fields.size() < 2) return;
  require_format_version(path.string(), std::max<int64_t>(to_integer(fields[1]).value_or(1), 1),
                         version);
}

}  // namespace

std::vector<Block> blocks_of(std::span<const Entry> entries) {
  std::vector<Block> blocks((entries.size() + kBlockEntries - 1) / kBlockEntries);
  parallel_for(blocks.size(), [&](size_t block) {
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
      path_(folder_of(variant, cache) / (balance.name() + ".tablebase")) {
  read_starts();
}

void BalanceFile::read_starts() {
  const size_t size = kTableHeaderBytes + (blocks() + 1) * sizeof(Offset);
  const std::string head = part_of_file(path_, 0, size);
  if (head.size() < size || !has_table_header(head, kTableVersion, subject_)) return;
  starts_.resize(blocks() + 1);
  std::memcpy(starts_.data(), &head[kTableHeaderBytes], size - kTableHeaderBytes);
  std::error_code gone;
  if (std::filesystem::file_size(path_, gone) != kTableHeaderBytes + starts_.back())
    starts_.clear();
}

bool BalanceFile::is_whole() const {
  return looks_whole() && is_whole_table(part_of_file(path_, 0, kTableHeaderBytes + starts_.back()),
                                         kTableVersion, subject_);
}

bool BalanceFile::exists() const {
  std::error_code unreadable;
  if (!std::filesystem::exists(path_, unreadable)) return false;
  require_own_table(path_, kTableVersion);
  return true;
}

std::optional<Block> BalanceFile::block(size_t number) const {
  const size_t size = std::min<size_t>(starts_[number + 1] - starts_[number], 4 * kBlockEntries);
  auto bytes =
      inflated(part_of_file(path_, kTableHeaderBytes + starts_[number], size), 2 * kBlockEntries);
  if (!bytes || (bytes->size() != kBlockEntries && bytes->size() != 2 * kBlockEntries))
    return std::nullopt;
  return Block{std::move(*bytes)};
}

void BalanceFile::write(std::span<const Block> blocks) {
  std::vector<std::string> streams(blocks.size());
  parallel_for(streams.size(),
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
  read_starts();
}

std::string table_header(int version, std::string_view subject, std::string_view body) {
  return fmt::format("{:<{}}\n",
                     fmt::format("{}{:08x}", header_start(version, subject), checksum(body)),
                     kTableHeaderBytes - 1);
}

Version1Order::Version1Order(const Geometry& board, int pieces)
    : board_(&board), starts_(Material::kSlots) {
  for (const Material& material : materials_up_to(pieces)) {
    starts_[material.slot()] = size_;
    const auto& of_men = kChoose[man_squares(board)];
    const auto& of_kings = kChoose[board.squares];
    size_ += size_t{of_men[material.own_men]} * of_men[material.enemy_men] *
             of_kings[material.own_kings] * of_kings[material.enemy_kings];
  }
}

size_t Version1Order::of(const Position& position) const {
  const auto [own_men, own_kings, enemy_men, enemy_kings] = planes_of(*board_, position);
  const Material material{std::popcount(own_men), std::popcount(own_kings),
                          std::popcount(enemy_men), std::popcount(enemy_kings)};
  const auto& of_kings = kChoose[board_->squares];
  // No enemy man is on the mover's back row.
  size_t index = rank(own_men) * kChoose[man_squares(*board_)][material.enemy_men] +
                 rank(enemy_men >> board_->size / 2);
  index = index * of_kings[material.own_kings] + rank(own_kings);
  return starts_[material.slot()] + index * of_kings[material.enemy_kings] + rank(enemy_kings);
}

int version_1_pieces(const Variant& variant, const Path& cache, int least) {
  for (int pieces = kMostPiecesInTables - 1; pieces >= least; --pieces) {
    const Path path = version_1_path(variant, cache, pieces);
    const size_t size = kTableHeaderBytes + Version1Order(*variant.board, pieces).size();
    if (std::error_code missing;
        std::filesystem::file_size(path, missing) == size &&
        is_whole_table(part_of_file(path, 0, size), 1, fmt::format("{} {}", variant.name, pieces)))
      return pieces;
  }
  return 0;
}

std::vector<Entry> read_version_1(const Variant& variant, const Path& cache, int pieces,
                                  const Balance& balance) {
  const Geometry& board = *variant.board;
  const Version1Order order(board, pieces);
  const Path path = version_1_path(variant, cache, pieces);
  std::map<size_t, std::string> pages;  // a balance is a small part of the file
  const auto code_at = [&](size_t at) {
    constexpr size_t kPageBytes = 1 << 16;
    std::string& page = pages[at / kPageBytes];
    if (page.empty())
      page = part_of_file(path, kTableHeaderBytes + at - at % kPageBytes, kPageBytes);
    return static_cast<uint8_t>(page.at(at % kPageBytes));
  };
  std::vector<Entry> entries(balance.size());
  for_each_placement(board, balance.material(), [&](Bitboard first, Bitboard second) {
    for_each_position(board, balance.material(), first, second, [&](const Position& position) {
      for (const Position& either : {position, position.passed()})
        entries[balance.index_of(either)].code = code_at(order.of(either));
    });
  });
  return entries;
}

}  // namespace kingmaker::draughts
