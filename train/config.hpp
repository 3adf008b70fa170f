// Settings as text: TOML files and KEY=VALUE.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/files.hpp"
#include "train/settings.hpp"

namespace kingmaker {

/// Begins the keys that are options of the game, and not settings of the trainer.
constexpr std::string_view kRulesPrefix = "rules.";

constexpr size_t kMaxConfigBytes = 1 << 20;

struct Assignment {
  std::string key;
  std::string value;
  std::string origin;  ///< For messages: "my.toml line 3", "--set".
};
using Assignments = std::vector<Assignment>;

Assignments parse_config(std::string_view toml, std::string_view name,
                         const std::string& encoding = "");
/// The items of a list are "KEY[0]", "KEY[1]" and so on, and so is one that is an empty table.
Assignments parse_config_with_lists(std::string_view toml, std::string_view name,
                                    const std::string& encoding = "");
Assignments read_config(const Path& path, const std::string& encoding = "");
/// The files of configs/.
const Assets& built_in_configs();
/// A file, or if there is none of that name a config that the program carries.
Assignments config_named(const std::string& name, const std::string& encoding = "");
/// Reads "learner.rate=0.001".
Assignment parse_assignment(std::string_view text);

/// Later assignments win. An unknown key or a bad value throws a UsageError that names its origin.
void apply_assignments(const Assignments& assignments, Settings& settings);

/// Every setting, as TOML that parse_config reads back; with `comments`, each below its help.
std::string config_text(Settings settings, bool comments);

/// In quotes, as TOML writes a string.
std::string toml_string(const std::string& text);

struct Conflict {
  std::string key;
  std::string saved;
  std::string wanted;
};

/// The settings that differ although they cannot change in a run.
std::vector<Conflict> fixed_conflicts(Settings saved, Settings wanted);

/// Throws a UsageError that names every setting that differs although it cannot change in a run.
void require_resumable(Settings saved, Settings wanted);

/// The Markdown table of docs/settings.md.
std::string settings_table();

}  // namespace kingmaker
