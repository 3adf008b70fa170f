#include "io/json_limits.hpp"

#include <array>

#include "io/error.hpp"

namespace kingmaker {

void require_json_limits(std::string_view text) {
  std::array<int, kMaxJsonDepth + 1> keys{};
  int depth = 0;
  bool quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      quoted = !quoted;
    } else if (quoted) {
      at += c == '\\' ? 1 : 0;
    } else if (c == '{' || c == '[') {
      if (++depth > kMaxJsonDepth) throw UsageError("JSON may be nested {} deep", kMaxJsonDepth);
      keys[depth] = 0;
    } else if (c == '}' || c == ']') {
      depth -= depth > 0 ? 1 : 0;
    } else if (c == ':' && depth > 0 && ++keys[depth] > kMaxJsonKeys) {
      throw UsageError("a JSON object may have {} keys", kMaxJsonKeys);
    }
  }
}

}  // namespace kingmaker
