#include "web/api/library.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "web/api/request.hpp"

namespace kingmaker::web {

namespace fs = std::filesystem;

void add_source(const std::string& prefix, const Path& path, std::vector<Source>& sources) {
  // As JSON will carry it, so that a name that is not UTF-8 comes back the same.
  const std::string base = Json::parse(
      json_line((fs::absolute(path) / "").lexically_normal().parent_path().filename().string()));
  std::string name = base;
  for (int copy = 2; std::ranges::count(sources, prefix + name, &Source::id) > 0; ++copy)
    name = fmt::format("{} ({})", base, copy);
  sources.push_back({prefix + name, name, path});
}

void require_mlp(const Model& model, const std::string& name) {
  if (!model.architecture.residual()) return;
  throw Error(
      "{} is a residual network, which needs LibTorch, and a browser has none; train an mlp as its "
      "student, with train --init",
      name);
}

const std::vector<std::string>& built_in_players() {
  static const std::vector<std::string> kinds{"shipped", "baseline", "rollout", "greedy", "random"};
  return kinds;
}

std::string checkpoint_id(const std::string& run_id, const Path& checkpoint) {
  return run_id + "/" + checkpoint.stem().string();
}

std::vector<Source> Library::sources() const {
  std::vector<Source> sources;
  for (const Path& path : paths_) {
    if (fs::is_regular_file(path)) {
      add_source("model:", path, sources);
    } else {
      for (const Path& run : RunFolder(path).holds_run() ? std::vector{path} : runs_in(path))
        add_source("run:", run, sources);
    }
  }
  return sources;
}

RunFolder Library::run(const std::string& id) const {
  for (const Source& source : sources()) {
    if (source.id == id && source.is_run()) return RunFolder(source.path);
  }
  throw Refusal(kUnknown, "there is no run '{}'", excerpt(id));
}

PlayerSpec Library::player(const std::string& id) const {
  PlayerSpec spec = std::ranges::count(built_in_players(), id) > 0
                        ? PlayerSpec::parse(id)
                        : PlayerSpec::of_model(load_model_or_run(path_of(id), notices_), id);
  spec.tables = tables_;
  return spec;
}

Path Library::path_of(const std::string& id) const {
  for (const Source& source : sources()) {
    if (source.id == id) return source.path;
    if (!source.is_run() || !id.starts_with(source.id)) continue;
    for (const Path& checkpoint : RunFolder(source.path).checkpoints()) {
      if (checkpoint_id(source.id, checkpoint) == id) return checkpoint;
    }
  }
  throw Refusal(kUnknown, "there is no player '{}' here", excerpt(id));
}

}  // namespace kingmaker::web
