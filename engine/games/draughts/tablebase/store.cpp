#include "engine/games/draughts/tablebase/store.hpp"

#include <atomic>

#include "engine/games/draughts/tablebase/solver.hpp"
#include "io/error.hpp"
#include "io/host.hpp"

namespace kingmaker::draughts {
namespace {

constexpr size_t kPlayingMegabytes = 256;
/// Room for all that the captures and crownings of one balance lead to.
constexpr size_t kBuildingMegabytes = 768;

/// Keeps a second long build out of the folder, and clears away what a killed one has left.
Descriptor lock_for_building(const Path& folder) {
  make_folder(folder);
  Descriptor lock = try_lock_file(folder / "lock");
  if (!lock.is_open()) throw Error("another process is building the tables in {}", folder.string());
  for (const auto& item : std::filesystem::directory_iterator(folder)) {
    if (is_pending_file(item.path())) std::filesystem::remove(item.path());
  }
  return lock;
}

}  // namespace

TableStore::TableStore(const Variant& variant, const TableRequest& request, int small_pieces)
    : small_pieces_(small_pieces),
      advice_(fmt::format("'tablebase build --pieces {} --game {}'", request.pieces, variant.name)),
      cache_(request.pieces > small_pieces ? kPlayingMegabytes : 0) {
  const Descriptor lock = request.build_large && request.pieces > small_pieces
                              ? lock_for_building(BalanceFile::folder_of(variant, request.folder))
                              : Descriptor();
  std::vector<Balance> missing;
  for (const Balance& balance : balances_of(*variant.board, 2, request.pieces)) {
    for (const Material& side : {balance.material(), balance.material().mirrored()})
      part_of_[side.slot()] = static_cast<uint8_t>(parts_.size());
    parts_.push_back({BalanceFile(variant, balance, request.folder)});
    if (!open(parts_.back(), request)) missing.push_back(balance);
  }
  if (!missing.empty()) build(variant, missing, request);
}

/// Returns false if it has to be built.
bool TableStore::open(Part& part, const TableRequest& request) const {
  const BalanceFile& file = part.file;
  const bool may_build = is_small(file.balance()) || request.build_large;
  if (may_build ? file.is_whole() : file.looks_whole()) {
    if (is_small(file.balance())) part.held.resize(file.blocks());
    parallel_for(part.held.size(),
                 [&](size_t number) { part.held[number] = block_of(file, number); });
    return true;
  }
  if (!file.exists()) return false;
  if (!may_build) refuse_damaged(file);
  request.on_warning(fmt::format("{} is damaged, and is being built again", file.path().string()));
  return false;
}

void TableStore::build(const Variant& variant, const std::vector<Balance>& missing,
                       const TableRequest& request) {
  const int old_pieces = version_1_pieces(variant, request.folder, missing[0].material().pieces());
  if (!request.build_large &&
      missing.back().material().pieces() > std::max(small_pieces_, old_pieces))
    throw Error("there are no {}-piece tables yet: make them with {}", request.pieces, advice_);

  BlockCache cache(request.pieces > small_pieces_ ? kBuildingMegabytes : 0);
  const Solved solved = [&](const Position& position) { return entry_of(position, cache); };
  std::atomic<bool> writable = true;
  const auto make = [&](const Balance& balance, const Progress& progress) {
    Part& part = parts_[part_of_[balance.material().slot()]];
    part.held = blocks_of(balance.material().pieces() <= old_pieces
                              ? read_version_1(variant, request.folder, old_pieces, balance)
                              : solve_balance(variant, balance, solved, progress));
    try {
      if (writable) part.file.write(part.held);
    } catch (const Error& error) {
      if (request.build_large) throw;
      if (writable.exchange(false))
        request.on_warning(fmt::format("the tables will not be kept: {}", error.what()));
    }
    if (writable && !is_small(balance)) part.held = std::vector<Block>();
    progress(1);
  };

  double done = 0;
  for (const Part& part : parts_) done += static_cast<double>(part.file.balance().size());
  for (const Balance& balance : missing) done -= static_cast<double>(balance.size());
  in_solving_order(missing, make, request.on_progress, done);
}

Entry TableStore::entry_of(const Position& position, BlockCache& cache) const {
  const uint64_t number = part_of_[material_of(position).slot()];
  const Part& part = parts_[number];
  const size_t index = part.file.balance().index_of(position);
  const size_t block = index / kBlockEntries;
  if (!part.held.empty()) return part.held[block][index % kBlockEntries];
  return cache.entry((number + 1) << 32 | block, index % kBlockEntries,
                     [&] { return block_of(part.file, block); });
}

Block TableStore::block_of(const BalanceFile& file, size_t number) const {
  std::optional<Block> block = file.block(number);
  if (!block) refuse_damaged(file);
  return std::move(*block);
}

void TableStore::refuse_damaged(const BalanceFile& file) const {
  throw Error("{} is damaged: mend it with {}", file.path().string(), advice_);
}

}  // namespace kingmaker::draughts
