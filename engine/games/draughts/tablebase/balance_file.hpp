// Format 2: the entries of one balance, compressed in blocks that can be read singly.
#pragma once

#include <optional>
#include <span>

#include <string>
#include <vector>
#include "engine/games/draughts/tablebase/balance.hpp"
#include "io/files.hpp"
#include "io/mapped_file.hpp"

namespace kingmaker::draughts {
// The line with which a file of endgame tables begins.

constexpr size_t kTableHeaderBytes = 64;

/// `subject` is the game and the endings. `body` is all that follows the line.
std::string table_header(int version, std::string_view subject, std::string_view body);
/// Whether a file begins as one of this subject does, whatever its checksum.
bool has_table_header(std::string_view file, int version, std::string_view subject);
/// Reads every byte.
bool is_whole_table(std::string_view file, int version, std::string_view subject);

/// Neither a later release's file nor somebody else's may be taken for a damaged one, and replaced.
void require_own_table(const Path& path, int version);

constexpr size_t kBlockEntries = 8192;

/// The low byte of each entry and then, if any needs one, the high byte of each.
struct Block {
  std::string bytes;

  Entry operator[](size_t at) const {
    const auto byte = [&](size_t place) { return static_cast<uint8_t>(bytes[place]); };
    const int high = bytes.size() > kBlockEntries ? byte(kBlockEntries + at) : 0;
    return {static_cast<uint16_t>(high << 8 | byte(at))};
  }
};

std::vector<Block> blocks_of(std::span<const Entry> entries);

class BalanceFile {
 public:
  /// Where a game's files lie within a cache.
  static Path folder_of(const Variant& variant, const Path& cache);

  /// The file need not exist.
  BalanceFile(const Variant& variant, const Balance& balance, const Path& cache);

  const Balance& balance() const { return balance_; }
  size_t blocks() const { return (balance_.size() + kBlockEntries - 1) / kBlockEntries; }
  const Path& path() const { return path_; }
  /// By its header and its length alone.
  bool looks_whole() const;
  /// By its checksum.
  bool is_whole() const;
  /// Whether there is a file. Throws if it is no table of this format.
  bool exists() const;

  /// Of a file that looks whole. Empty if the block is damaged.
  std::optional<Block> block(size_t number) const;
  void write(std::span<const Block> blocks);

 private:
  /// Counted from the end of the header.
  size_t start_of(size_t block) const;

  Balance balance_;
  std::string subject_;
  Path path_;
  MappedFile mapped_;
};

}  // namespace kingmaker::draughts
