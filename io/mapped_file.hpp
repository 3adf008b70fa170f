#pragma once

#include <memory>
#include <string_view>

#include "io/files.hpp"

namespace kingmaker {

/// A file whose pages are read when they are first looked at. Copies share the mapping.
class MappedFile {
 public:
  /// A file that is missing or cannot be read has no bytes.
  explicit MappedFile(const Path& path);

  std::string_view bytes() const { return {start_.get(), size_}; }

 private:
  std::shared_ptr<const char> start_;
  size_t size_ = 0;
};

}  // namespace kingmaker
