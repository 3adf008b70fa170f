// Whole-file reads and writes that either succeed or leave things as they were.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace kingmaker {

using Path = std::filesystem::path;

/// Owns a POSIX file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }
  /// Returns false, with errno set, if not all of `bytes` could be written.
  bool write(std::string_view bytes) const;

 private:
  int number_;
};

/// A file that takes the place of `path` only on commit(): until then, and after any failure,
/// what was there stays. It gets the mode and owner of the file that it replaces. A device or pipe,
/// such as /dev/stdout, is written directly.
class PendingFile {
 public:
  explicit PendingFile(Path path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  void write(std::string_view bytes);
  /// Throws unless what has been written begins with all that `path` holds.
  void require_no_loss();
  void commit();

 private:
  void flush();

  Path path_;
  Path temporary_;
  Descriptor file_;
  std::string buffer_;
};

/// A new folder that is deleted, with all that it holds, with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

/// The suffix of a PendingFile's temporary name, which only a killed process leaves behind.
constexpr std::string_view kPendingSuffix = ".partial";

bool is_pending_file(const Path& path);

void write_file(const Path& path, std::string_view bytes);
/// Adds all of `bytes` or none.
void append_to_file(const Path& path, std::string_view bytes);
/// Throws if the file is missing, unreadable or longer than `max_bytes`.
std::string read_file(const Path& path, size_t max_bytes);
/// Fewer bytes at the end of the file, and none if it cannot be read.
std::string part_of_file(const Path& path, size_t offset, size_t bytes);
/// Up to so many of a regular file's first bytes. Empty for anything else.
std::string start_of_file(const Path& path, size_t bytes);
/// Waits until no other process has locked the file, which it creates if need be, and keeps others
/// out while the descriptor lives.
Descriptor lock_file(const Path& path);
/// The same without waiting: the descriptor is closed if the lock is taken. Throws if the file
/// system has no locks.
Descriptor try_lock_file(const Path& path);
/// Whether a process has the file locked. Asking keeps others out for an instant.
bool is_locked(const Path& path);
/// Empties or creates a file, for a child to write to.
Descriptor create_file(const Path& path);
void make_folder(const Path& path);
/// False if either is missing.
bool same_file(const Path& one, const Path& other);

/// Throws unless this release can read version `found` of a stored format.
void require_format_version(std::string_view what, int64_t found, int64_t newest);

/// Files that a library carries, by their paths in the source tree.
using Assets = std::map<std::string, std::string_view>;

}  // namespace kingmaker
