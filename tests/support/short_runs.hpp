#pragma once

#include "tests/support/fixtures.hpp"
#include "train/trainer.hpp"

namespace kingmaker {

inline const std::atomic<bool> kNever = false;

inline Settings brief(int games) {
  Settings settings;
  settings.games = games;
  settings.threads = 1;
  settings.round_games = 16;
  settings.learner.batch = 128;
  settings.probe.share = 0;
  return settings;
}

inline Model train(const SharedRules& rules, const Settings& settings, const Path& folder,
                   std::optional<Budget> budget = {}, const TrainingObserver& observer = {}) {
  Trainer(rules, settings, folder, budget, observer).train(kNever);
  return load_model(RunFolder(folder).model());
}

inline Model train(const Settings& settings, const Path& folder) {
  return train(make_rules("checkers"), settings, folder);
}

}  // namespace kingmaker
