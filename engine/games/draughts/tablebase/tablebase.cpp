#include "engine/games/draughts/tablebase/tablebase.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include "engine/games/draughts/tablebase/solver.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker::draughts {
namespace {

/// It is in the file's name too, so releases with different formats share a cache in peace.
constexpr int kTableVersion = 1;
constexpr std::string_view kMagic = "kingmaker-tablebase";
constexpr size_t kHeaderBytes = 64;

std::string_view bytes_of(const TableEntry* entries, size_t count) {
  return {reinterpret_cast<const char*>(entries), count};
}

std::string header_for(const Variant& variant, int pieces, std::string_view entries) {
  return fmt::format("{:<{}}\n",
                     fmt::format("{} {} {} {} crc32:{:08x}", kMagic, kTableVersion, variant.name,
                                 pieces, checksum(entries)),
                     kHeaderBytes - 1);
}

/// Null unless the file is whole.
std::shared_ptr<const TableEntry> map_file(const Path& path, const Variant& variant,
                                           const TableIndex& index) {
  const size_t size = kHeaderBytes + index.size();
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::error_code unreadable;
  if (!file.is_open() || std::filesystem::file_size(path, unreadable) != size) return nullptr;
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (start == MAP_FAILED) return nullptr;
  const std::shared_ptr<void> mapping(start, [size](void* mapped) { ::munmap(mapped, size); });
  const std::string_view bytes(static_cast<const char*>(start), size);
  if (!bytes.starts_with(header_for(variant, index.pieces(), bytes.substr(kHeaderBytes))))
    return nullptr;
  return {mapping, static_cast<const TableEntry*>(start) + kHeaderBytes};
}

/// Neither a later release's file nor somebody else's may be taken for a damaged one, and replaced.
void require_own_file(const Path& path) {
  const std::string header = start_of_file(path, kHeaderBytes);
  if (!kMagic.starts_with(header.substr(0, kMagic.size())))
    throw Error("{} is no file of endgame tables; move it away", path.string());
  const std::vector<std::string_view> fields = words(header);
  if (fields.size() < 2) return;
  require_format_version(path.string(), std::max<int64_t>(to_integer(fields[1]).value_or(1), 1),
                         kTableVersion);
}

int checked_pieces(const Variant& variant, int pieces) {
  const int most = automatic_table_pieces(variant) + 1;
  if (pieces < 2 || pieces > most) {
    throw UsageError("endgame tables are for 2 to {} pieces in {}, not {}", most, variant.name,
                     pieces);
  }
  return pieces;
}

}  // namespace

Tablebase::Tablebase(const Variant& variant, const TableRequest& request)
    : variant_(&variant), index_(*variant.board, checked_pieces(variant, request.pieces)) {
  const Path path = request.folder /
                    fmt::format("{}-{}.v{}.tablebase", variant.name, request.pieces, kTableVersion);
  entries_ = map_file(path, variant, index_);
  if (entries_) return;
  std::error_code unreadable;
  if (std::filesystem::exists(path, unreadable)) {
    require_own_file(path);
    request.on_warning(fmt::format("{} is damaged, and is being built again", path.string()));
  } else if (request.pieces > automatic_table_pieces(variant) && !request.build_large) {
    throw Error(
        "there are no {0}-piece tables yet: make them with 'tablebase build --pieces {0} --game "
        "{1}'",
        request.pieces, variant.name);
  }
  const auto solved = std::make_shared<const std::vector<TableEntry>>(
      solve_endings(variant, index_, request.on_progress));
  entries_ = {solved, solved->data()};
  try {
    make_folder(request.folder);
    const std::string_view bytes = bytes_of(solved->data(), solved->size());
    PendingFile file(path);
    file.write(header_for(variant, request.pieces, bytes));
    file.write(bytes);
    file.commit();
  } catch (const Error& error) {
    if (request.build_large) throw;
    request.on_warning(fmt::format("the tables will not be kept: {}", error.what()));
  }
}

}  // namespace kingmaker::draughts
