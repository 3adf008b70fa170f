#pragma once

#include <cstdint>
#include <string>

namespace kingmaker {

/// Reads lines from a file descriptor that it does not own, with a time limit and a length limit.
class LineReader {
 public:
  enum class Status : uint8_t { kLine, kTimedOut, kInterrupted, kEnded, kTooLong };

  LineReader(int descriptor, size_t max_bytes) : descriptor_(descriptor), max_bytes_(max_bytes) {}

  /// Waits up to `seconds`, which may be infinite. After kTooLong, the rest of that line is
  /// skipped.
  Status read(std::string& line, double seconds);

 private:
  int descriptor_;
  size_t max_bytes_;
  std::string buffer_;
  bool skipping_ = false;
};

}  // namespace kingmaker
