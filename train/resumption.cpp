#include "train/resumption.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/text.hpp"
#include "train/config.hpp"

namespace kingmaker {
namespace {

namespace fs = std::filesystem;

std::optional<Model> any_whole_model(const RunFolder& run) {
  try {
    return run.latest_model([](const std::string&) {});
  } catch (const NewerFormat&) {
    throw;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Settings saved_settings(const RunFolder& run) {
  const Assignments assignments = read_config(run.config(), "UTF-8");
  Settings saved;
  apply_assignments(assignments, saved);
  // A run from before one of its game's options has that option's default.
  if (std::ranges::count(game_names(), saved.game) > 0)
    saved.rules.merge(RuleOptions(make_rules(saved.game)->info().options));
  std::vector<std::string> conflicts;
  if (std::ranges::count(assignments, "game", &Assignment::key) == 0)
    conflicts.emplace_back("it names no game, so it is empty or cut short");
  if (const std::optional<Model> model = any_whole_model(run)) {
    Settings made = saved;
    made.game = model->game;
    for (const auto& [key, value] : model->rules) made.rules[key] = value;
    made.seed = static_cast<int64_t>(model->seed);
    made.network = with_sizes_of(made.network, model->architecture);
    for (const Conflict& conflict : fixed_conflicts(made, saved)) {
      conflicts.push_back(fmt::format("its {} is {}, and the model's is {}", conflict.key,
                                      conflict.wanted, conflict.saved));
    }
  }
  if (conflicts.empty()) return saved;
  throw Error("{} is not that of its run: {}. Put it right, or choose another folder with --out",
              run.config().string(), join(conflicts, "; "));
}

void require_nothing_trained(const RunFolder& run) {
  std::error_code missing;
  for (const Path& path :
       {run.model(), run.checkpoint_folder(), run.resume_folder(), run.metrics()}) {
    if (!fs::exists(path) || fs::is_empty(path, missing)) continue;
    throw Error("{} has {} but nothing to resume from; choose another folder with --out",
                run.root().string(), path.filename().string());
  }
}

}  // namespace kingmaker
