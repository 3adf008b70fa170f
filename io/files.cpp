#include "io/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <tuple>
#include <utility>

#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

constexpr size_t kBlockBytes = 1 << 16;

[[noreturn]] void fail(std::string_view action, const Path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw Error("cannot {} {}: {}", action, path.string(), cause);
}

}  // namespace

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (is_open()) ::close(number_);
}

bool Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

PendingFile::PendingFile(Path path) : path_(std::move(path)) {
  struct stat old {};
  const bool exists = ::stat(path_.c_str(), &old) == 0;
  const bool replaces = exists && S_ISREG(old.st_mode);
  if (replaces) path_ = std::filesystem::canonical(path_);  // keeps a symlink
  // A rename would go through even where the file is protected.
  if (replaces && ::access(path_.c_str(), W_OK) != 0) fail("write", path_);
  if (!exists || replaces)
    temporary_ = fmt::format("{}.{}{}", path_.string(), ::getpid(), kPendingSuffix);
  const Path& target = temporary_.empty() ? path_ : temporary_;
  file_ = Descriptor(
      ::open(target.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, replaces ? 0600 : 0666));
  if (!file_.is_open()) fail("write", path_);
  if (!replaces) return;
  // Only root may give a file away, and not every file system has modes.
  std::ignore = ::fchown(file_.number(), -1, old.st_gid);
  std::ignore = ::fchown(file_.number(), old.st_uid, -1);
  ::fchmod(file_.number(), old.st_mode & 07777);
}

PendingFile::~PendingFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void PendingFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() < kBlockBytes) {
    buffer_ += bytes;
    return;
  }
  flush();
  if (!file_.write(bytes)) fail("write", path_);
}

void PendingFile::flush() {
  if (!file_.write(buffer_)) fail("write", path_);
  buffer_.clear();
}

void PendingFile::commit() {
  flush();
  if (temporary_.empty()) return;
  if (::fsync(file_.number()) != 0) fail("write", path_);
  if (::rename(temporary_.c_str(), path_.c_str()) != 0) fail("replace", path_);
  temporary_.clear();
  // The rename survives a power cut only once its folder is synced. Not every file system can.
  const Path parent = path_.has_parent_path() ? path_.parent_path() : ".";
  const Descriptor folder(::open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.is_open()) ::fsync(folder.number());
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "kingmaker XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) fail("create", name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void write_file(const Path& path, std::string_view bytes) {
  PendingFile file(path);
  file.write(bytes);
  file.commit();
}

void append_to_file(const Path& path, std::string_view bytes) {
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file.is_open()) fail("write", path);
  const off_t size = ::lseek(file.number(), 0, SEEK_END);
  if (file.write(bytes)) return;
  const int cause = errno;
  std::ignore = ::ftruncate(file.number(), size);
  errno = cause;
  fail("write", path);
}

bool is_pending_file(const Path& path) {
  const std::string process = path.stem().extension().string();
  return path.extension() == kPendingSuffix && process.size() > 1 && to_integer(process.substr(1));
}

Descriptor lock_file(const Path& path) {
  while (true) {
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!file.is_open()) fail("write", path);
    if (::flock(file.number(), LOCK_EX) != 0) return file;  // the file system has no locks
    // Whoever held the lock may have put another file in this one's place.
    struct stat locked {};
    struct stat named {};
    if (::fstat(file.number(), &locked) != 0) fail("write", path);
    if (::stat(path.c_str(), &named) == 0 && named.st_ino == locked.st_ino) return file;
  }
}

Descriptor try_lock_file(const Path& path) {
  Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (file.is_open() && ::flock(file.number(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno != EWOULDBLOCK) fail("lock", path);
  return Descriptor();
}

bool is_locked(const Path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  return file.is_open() && ::flock(file.number(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

Descriptor create_file(const Path& path) {
  Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file.is_open()) fail("write", path);
  return file;
}

std::string part_of_file(const Path& path, size_t offset, size_t bytes) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::string part(bytes, '\0');
  part.resize(
      std::max<ssize_t>(::pread(file.number(), part.data(), bytes, static_cast<off_t>(offset)), 0));
  return part;
}

std::string start_of_file(const Path& path, size_t bytes) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) return "";
  std::string start(bytes, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("read", path);
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  return start;
}

void PendingFile::require_no_loss() {
  flush();
  if (temporary_.empty() || start_of_file(path_, 1).empty()) return;
  std::ifstream old(path_, std::ios::binary);
  std::ifstream fresh(temporary_, std::ios::binary);
  using Bytes = std::istreambuf_iterator<char>;
  if (std::mismatch(Bytes(old), Bytes(), Bytes(fresh), Bytes()).first == Bytes()) return;
  throw Error(
      "{} holds something else, and is left as it was; choose another file, or give --overwrite",
      path_.string());
}

std::string read_file(const Path& path, size_t max_bytes) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) fail("read", path);
  const auto require_within_limit = [&](uintmax_t size) {
    if (size <= max_bytes) return;
    throw Error("{} is over the limit of {} bytes for a file of its kind", path.string(),
                max_bytes);
  };
  std::string bytes;
  if (std::filesystem::is_regular_file(path)) {
    const uintmax_t size = std::filesystem::file_size(path);
    require_within_limit(size);
    bytes.reserve(size);
  }
  std::array<char, kBlockBytes> block;
  while (true) {
    const ssize_t count = ::read(file.number(), block.data(), block.size());
    if (count == 0) return bytes;
    if (count < 0 && errno != EINTR) fail("read", path);
    if (count > 0) bytes.append(block.data(), count);
    require_within_limit(bytes.size());
  }
}

void make_folder(const Path& path) {
  std::error_code problem;
  std::filesystem::create_directories(path, problem);
  if (problem) throw Error("cannot create the folder {}: {}", path.string(), problem.message());
}

bool same_file(const Path& one, const Path& other) {
  std::error_code missing;
  return std::filesystem::equivalent(one, other, missing);
}

void require_format_version(std::string_view what, int64_t found, int64_t newest) {
  if (found < 1) throw Error("{} has no valid format version", what);
  if (found > newest) {
    throw NewerFormat("{} has format version {}, and this Kingmaker reads up to {}: upgrade it",
                      what, found, newest);
  }
}

}  // namespace kingmaker
