#include "players/models.hpp"

#include <algorithm>

#include "storage/run_folder.hpp"

namespace kingmaker {

std::vector<std::string> shipped_labels() {
  std::vector<std::string> labels;
  for (const auto& asset : shipped_models()) {
    const Path path(asset.first);
    if (path.parent_path() == "models") labels.push_back(path.stem().string());
  }
  return labels;
}

Model shipped_model(const GameInfo& game) {
  const auto found = shipped_models().find("models/" + game.label() + ".safetensors");
  if (found == shipped_models().end()) {
    throw Error("no model is shipped for {}: train one and name its run folder, or use baseline",
                game.label());
  }
  return decode_model(found->second);
}

Model reference_model(const GameInfo& game) {
  const auto replaced = shipped_models().find("models/reference/" + game.label() + ".safetensors");
  return replaced == shipped_models().end() ? shipped_model(game) : decode_model(replaced->second);
}

bool has_reference_model(const GameInfo& game) {
  return std::ranges::count(shipped_labels(), game.label()) > 0;
}

Model load_model_or_run(const Path& path, const Notices& notices) {
  return std::filesystem::is_directory(path) ? RunFolder(path).latest_model(notices.warn)
                                             : load_model(path);
}

Model model_named(const std::string& name, const GameInfo& game, const Notices& notices) {
  return name == "shipped" ? shipped_model(game) : load_model_or_run(name, notices);
}

}  // namespace kingmaker
