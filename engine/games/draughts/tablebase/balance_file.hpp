// Format 2: the entries of one balance, compressed in blocks that can be read singly.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/games/draughts/tablebase/balance.hpp"
#include "io/files.hpp"

namespace kingmaker::draughts {

// The line with which a file of endgame tables begins.

constexpr size_t kTableHeaderBytes = 64;

/// `subject` is the game and the endings. `body` is all that follows the line.
std::string table_header(int version, std::string_view subject, std::string_view body);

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
  bool looks_whole() const { return !starts_.empty(); }
  /// By its checksum.
  bool is_whole() const;
  /// Whether there is a file. Throws if it is no table of this format.
  bool exists() const;

  /// Of a file that looks whole. Empty if the block is damaged.
  std::optional<Block> block(size_t number) const;
  void write(std::span<const Block> blocks);

 private:
  void read_starts();

  Balance balance_;
  std::string subject_;
  Path path_;
  /// Of each block and then of their end, from the end of the header. Empty unless it looks whole.
  std::vector<uint32_t> starts_;
};

// Reads the tables of format 1, which had one plain file for all endings up to some size.

/// The order of such a file. Each kind of piece is ranked by itself, as the mover sees it, which
/// leaves unused entries where they overlap.
class Version1Order {
 public:
  Version1Order(const Geometry& board, int pieces);

  size_t size() const { return size_; }
  size_t of(const Position& position) const;

 private:
  const Geometry* board_;
  size_t size_ = 0;
  std::vector<size_t> starts_;
};

/// The size of the largest whole file in a cache that has at least `least` pieces, or 0.
int version_1_pieces(const Variant& variant, const Path& cache, int least);
/// The entries of a balance, out of the file of that size.
std::vector<Entry> read_version_1(const Variant& variant, const Path& cache, int pieces,
                                  const Balance& balance);

}  // namespace kingmaker::draughts
