#include "arena/rating/checkpoints.hpp"

#include "io/error.hpp"
#include "players/models.hpp"
#include "storage/run_folder.hpp"

namespace kingmaker {

std::vector<Checkpoint> checkpoints_of(const std::string& source, const GameInfo& game,
                                       const Notices& notices) {
  if (source == "shipped") return {{source, source, shipped_model(game)}};
  std::vector<Checkpoint> found;
  const RunFolder run(source);
  for (const Path& path : run.checkpoints()) {
    try {
      found.push_back({source, path, load_model(path)});
    } catch (const Error& error) {
      if (std::filesystem::exists(path)) notices.warn(error.what());
    }
  }
  if (found.empty()) {
    found.push_back({source, std::filesystem::is_directory(source) ? run.model() : Path(source),
                     load_model_or_run(source, notices)});
  }
  return found;
}

std::vector<std::string> runs_and_models(const std::vector<std::string>& sources,
                                         const SharedRules& game) {
  std::vector<std::string> found;
  for (const std::string& source : sources) {
    const size_t before = found.size();
    const bool is_run = RunFolder(source).holds_run();
    for (const Path& run : is_run ? std::vector<Path>() : runs_in(source)) {
      if (!std::filesystem::exists(RunFolder(run).model())) continue;
      const Model model = load_model_or_run(run);
      if (!game || is_for(model, game->info())) found.push_back(run.string());
    }
    if (found.size() == before) found.push_back(source);
  }
  return found;
}

}  // namespace kingmaker
