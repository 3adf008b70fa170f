#include "app/models.hpp"

#include "app/assets.hpp"
#include "app/console.hpp"
#include "engine/error.hpp"
#include "train/run_folder.hpp"

namespace kingmaker {

std::vector<std::string> shipped_labels() {
  std::vector<std::string> labels;
  for (const auto& asset : assets()) {
    if (asset.first.starts_with("models/")) labels.push_back(Path(asset.first).stem().string());
  }
  return labels;
}

Model shipped_model(const GameInfo& game) {
  const auto found = assets().find("models/" + game.label() + ".safetensors");
  if (found == assets().end()) {
    throw Error("no model is shipped for {}: train one and name its run folder, or use baseline",
                game.label());
  }
  return decode_model(found->second);
}

Model load_model_or_run(const Path& path) {
  return std::filesystem::is_directory(path) ? RunFolder(path).latest_model(print_warning)
                                             : load_model(path);
}

Model model_named(const std::string& name, const GameInfo& game) {
  return name == "shipped" ? shipped_model(game) : load_model_or_run(name);
}

}  // namespace kingmaker
