#include "engine/files.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "engine/error.hpp"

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
  std::error_code ignored;
  const auto status = std::filesystem::status(path_, ignored);
  if (is_regular_file(status)) path_ = std::filesystem::canonical(path_);  // keeps a symlink
  if (!exists(status) || is_regular_file(status)) {
    temporary_ = fmt::format("{}.{}{}", path_.string(), ::getpid(), kPendingSuffix);
  }
  const Path& target = temporary_.empty() ? path_ : temporary_;
  file_ = Descriptor(::open(target.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file_.is_open()) fail("write", path_);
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

void write_file(const Path& path, std::string_view bytes) {
  PendingFile file(path);
  file.write(bytes);
  file.commit();
}

void append_to_file(const Path& path, std::string_view bytes) {
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file.is_open() || !file.write(bytes)) fail("write", path);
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

uint32_t checksum(std::string_view bytes, uint32_t so_far) {
  if (bytes.empty()) return so_far;
  return static_cast<uint32_t>(
      ::crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void require_format_version(std::string_view what, int64_t found, int64_t newest) {
  if (found < 1) throw Error("{} has no valid format version", what);
  if (found > newest) {
    throw NewerFormat("{} has format version {}, and this Kingmaker reads up to {}: upgrade it",
                      what, found, newest);
  }
}

}  // namespace kingmaker
