#include "app/game_saver.hpp"

#include "arena/pdn/writer.hpp"
#include "engine/unicode.hpp"

namespace kingmaker {
namespace {

std::string text_of(const Path& path) {
  constexpr size_t kMaxBytes = 256 << 20;
  return std::filesystem::is_regular_file(path) ? to_utf8(read_file(path, kMaxBytes)) : "";
}

Path identity_of(const Path& path) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
}

}  // namespace

void GameSaver::save(const GameRecord& game, const Path& path) {
  const Path identity = identity_of(path);
  if (!earlier_text_.contains(identity)) earlier_text_.emplace(identity, text_of(path));
  std::string& earlier = earlier_text_[identity];
  while (!earlier.empty() && !earlier.ends_with("\n\n")) earlier += '\n';
  write_file(path, earlier + to_pdn(game));
}

void GameSaver::continue_in(const Path& path, int64_t line) {
  std::string text = text_of(path);
  size_t end = 0;
  for (; line > 1; --line) end = text.find('\n', end) + 1;
  // A game that begins in the middle of a line shares it with another, which must stay.
  const size_t first = text.find_first_not_of(" \t", end);
  if (first != std::string::npos && text[first] == '[') text.resize(end);
  earlier_text_[identity_of(path)] = text;
}

}  // namespace kingmaker
