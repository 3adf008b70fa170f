#include "engine/games/draughts/tablebase/small_tables.hpp"

#include <tbb/parallel_for_each.h>

#include "engine/games/draughts/tablebase/header.hpp"
#include "engine/games/draughts/tablebase/solver.hpp"
#include "io/error.hpp"
#include "io/mapped_file.hpp"

namespace kingmaker::draughts {
namespace {

/// It is in the file's name too, so releases with different formats share a cache in peace.
constexpr int kSmallVersion = 1;

TableEntry narrowed(Entry entry) {
  if (entry.code > UINT8_MAX)
    throw Error("a distance of {} plies is too long for a table of format 1", entry.plies());
  return {static_cast<uint8_t>(entry.code)};
}

}  // namespace

std::vector<TableEntry> solve_endings(const Variant& variant, const TableIndex& index,
                                      const std::function<void(double)>& on_progress) {
  const Geometry& board = *variant.board;
  std::vector<TableEntry> all(index.size());
  const Solved solved = [&](const Position& position) {
    return Entry{all[index.of(position)].code};
  };
  const auto solve = [&](const Balance& balance, const Progress& progress) {
    const std::vector<Entry> entries = solve_balance(variant, balance, solved, progress);
    std::vector<Position> placements;
    for_each_placement(board, balance.material(), [&](Bitboard first, Bitboard second) {
      placements.push_back({first, second});
    });
    const auto copy = [&](const Position& position) {
      all[index.of(position)] = narrowed(entries[balance.index_of(position)]);
    };
    tbb::parallel_for_each(placements, [&](const Position& men) {
      for_each_position(board, balance.material(), men.own, men.enemy,
                        [&](const Position& position) {
                          copy(position);
                          if (!balance.even()) copy(position.passed());
                        });
    });
  };
  in_solving_order(balances_of(board, 2, index.pieces()), solve, on_progress);
  return all;
}

Path SmallTables::path_of(const Variant& variant, int pieces, const Path& folder) {
  return folder / fmt::format("{}-{}.v{}.tablebase", variant.name, pieces, kSmallVersion);
}

SmallTables::SmallTables(const Variant& variant, int pieces, const TableRequest& request)
    : index_(*variant.board, pieces) {
  const Path path = path_of(variant, pieces, request.folder);
  const std::string subject = fmt::format("{} {}", variant.name, pieces);
  const auto mapped = std::make_shared<const MappedFile>(path);
  if (mapped->bytes().size() == kTableHeaderBytes + index_.size() &&
      is_whole_table(mapped->bytes(), kSmallVersion, subject)) {
    entries_ = {mapped, reinterpret_cast<const TableEntry*>(&mapped->bytes()[kTableHeaderBytes])};
    return;
  }
  std::error_code unreadable;
  if (std::filesystem::exists(path, unreadable)) {
    require_own_table(path, kSmallVersion);
    request.on_warning(fmt::format("{} is damaged, and is being built again", path.string()));
  }
  const auto solved = std::make_shared<const std::vector<TableEntry>>(
      solve_endings(variant, index_, request.on_progress));
  entries_ = {solved, solved->data()};
  try {
    make_folder(request.folder);
    const std::string_view bytes(reinterpret_cast<const char*>(solved->data()), solved->size());
    PendingFile file(path);
    file.write(table_header(kSmallVersion, subject, bytes));
    file.write(bytes);
    file.commit();
  } catch (const Error& error) {
    if (request.build_large) throw;
    request.on_warning(fmt::format("the tables will not be kept: {}", error.what()));
  }
}

}  // namespace kingmaker::draughts
