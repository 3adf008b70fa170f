#include "engine/games/draughts/tablebase/large_tables.hpp"

#include "engine/games/draughts/tablebase/solver.hpp"
#include "io/error.hpp"

namespace kingmaker::draughts {
namespace {

constexpr size_t kPlayingMegabytes = 256;
/// Room for all that the captures and crownings of one balance lead to.
constexpr size_t kBuildingMegabytes = 768;

}  // namespace

LargeTables::LargeTables(const Variant& variant, const SmallTables& small,
                         const TableRequest& request)
    : advice_(fmt::format("'tablebase build --pieces {} --game {}'", request.pieces, variant.name)),
      cache_(kPlayingMegabytes) {
  for (const Balance& balance : balances_of(*variant.board, small.pieces() + 1, request.pieces)) {
    for (const Material& side : {balance.material(), balance.material().mirrored()})
      file_of_[side.slot()] = static_cast<uint8_t>(files_.size());
    files_.emplace_back(variant, balance, request.folder);
  }
  if (request.build_large) build(variant, small, request);
  for (const BalanceFile& file : files_) {
    if (file.looks_whole()) continue;
    if (file.exists()) refuse_damaged(file);
    throw Error("there are no {}-piece tables yet: make them with {}", request.pieces, advice_);
  }
}

void LargeTables::refuse_damaged(const BalanceFile& file) const {
  throw Error("{} is damaged: mend it with {}", file.path().string(), advice_);
}

Entry LargeTables::entry_of(const Position& position, BlockCache& cache) const {
  const uint64_t number = file_of_[material_of(position).slot()];
  const BalanceFile& file = files_[number];
  const size_t index = file.balance().index_of(position);
  return cache.entry((number + 1) << 32 | index / kBlockEntries, index % kBlockEntries, [&] {
    std::optional<Block> block = file.block(index / kBlockEntries);
    if (!block) refuse_damaged(file);
    return std::move(*block);
  });
}

void LargeTables::build(const Variant& variant, const SmallTables& small,
                        const TableRequest& request) {
  const Path folder = BalanceFile::folder_of(variant, request.folder);
  make_folder(folder);
  const Descriptor lock = try_lock_file(folder / "lock");
  if (!lock.is_open()) throw Error("another process is building the tables in {}", folder.string());
  for (const auto& item : std::filesystem::directory_iterator(folder)) {
    if (is_pending_file(item.path())) std::filesystem::remove(item.path());
  }
  BlockCache cache(kBuildingMegabytes);
  const Solved solved = [&](const Position& position) {
    return std::popcount(position.occupied()) <= small.pieces() ? small.entry_of(position)
                                                                : entry_of(position, cache);
  };
  std::vector<Balance> missing;
  double solved_positions = 0;
  for (const BalanceFile& file : files_) {
    if (file.is_whole()) {
      solved_positions += static_cast<double>(file.balance().size());
      continue;
    }
    if (file.exists()) {
      request.on_warning(
          fmt::format("{} is damaged, and is being built again", file.path().string()));
    }
    missing.push_back(file.balance());
  }
  const auto solve = [&](const Balance& balance, const Progress& progress) {
    files_[file_of_[balance.material().slot()]].write(
        solve_balance(variant, balance, solved, progress));
  };
  in_solving_order(missing, solve, request.on_progress, solved_positions);
}

}  // namespace kingmaker::draughts
