#include "io/line_reader.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <utility>

#include "io/stopwatch.hpp"

namespace kingmaker {

LineReader::Status LineReader::read(std::string& line, double seconds) {
  const Stopwatch clock;
  for (bool waited = false;;) {
    const size_t end = buffer_.find('\n');
    if (end != std::string::npos) {
      line = buffer_.substr(0, end);
      buffer_.erase(0, end + 1);
      if (std::exchange(skipping_, false)) continue;
      return end > max_bytes_ ? Status::kTooLong : Status::kLine;
    }
    if (buffer_.size() > max_bytes_) {
      buffer_.clear();
      if (!std::exchange(skipping_, true)) return Status::kTooLong;
    }
    const double left = seconds - clock.seconds();
    if (std::exchange(waited, true) && left <= 0) return Status::kTimedOut;
    pollfd wanted{descriptor_, POLLIN, 0};
    const int ready =
        ::poll(&wanted, 1, static_cast<int>(std::ceil(std::clamp(left, 0.0, 3600.0) * 1000)));
    if (ready == 0) continue;
    std::array<char, 4096> block;
    const ssize_t count = ready < 0 ? -1 : ::read(descriptor_, block.data(), block.size());
    if (count < 0 && errno == EINTR) return Status::kInterrupted;
    if (count <= 0 && buffer_.empty()) return Status::kEnded;
    buffer_ += count > 0 ? std::string_view(block.data(), count) : "\n";
  }
}

}  // namespace kingmaker
