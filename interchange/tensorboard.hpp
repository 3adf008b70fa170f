#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/files.hpp"

namespace kingmaker {

/// A file of scalars for TensorBoard.
class EventFile {
 public:
  /// Begins a new file in `folder`. TensorBoard then forgets what earlier ones hold beyond `step`.
  EventFile(const Path& folder, int64_t step);

  void add(int64_t step, const std::vector<std::pair<std::string, double>>& scalars) const;

 private:
  Path path_;
};

}  // namespace kingmaker
