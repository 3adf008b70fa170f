#include "records/pdn/game_saver.hpp"

namespace kingmaker {

GameFile& GameSaver::open(const Path& path) {
  const Path identity = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  const auto [entry, is_new] = files_.try_emplace(identity, path, encoding_);
  if (is_new && loaded_ && same_file(path, loaded_->first)) entry->second.take_up(loaded_->second);
  return entry->second;
}

void GameSaver::continue_in(const Path& path, LoadedGame game) {
  loaded_.emplace(path, std::move(game));
}

void GameSaver::next_game() {
  loaded_.reset();
  for (auto& entry : files_) entry.second.next_game();
}

}  // namespace kingmaker
