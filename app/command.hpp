// A command declares its options as data, which main.cpp hands to CLI11.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "players/entrant.hpp"
#include "train/config.hpp"

namespace kingmaker {

struct Option {
  enum Count : uint8_t { kOptional, kRequired, kRepeated };

  std::string name;         ///< "--games", or a word in capitals for a positional argument.
  std::string placeholder;  ///< Empty for a flag.
  std::string help;
  Count count = kOptional;
};

/// What the user gave for each option. The getters throw UsageError for a malformed value.
struct Arguments {
  std::map<std::string, std::vector<std::string>> given;

  bool has(const std::string& name) const { return given.contains(name); }
  std::vector<std::string> list(const std::string& name) const;
  std::string text(const std::string& name, const std::string& fallback = "") const;
  int64_t integer(const std::string& name, int64_t fallback, int64_t low, int64_t high) const;
  /// In seconds.
  double duration(const std::string& name, double fallback) const;

  bool json() const { return has("--json"); }
  /// --encoding, or empty.
  std::string encoding() const;
  uint64_t seed(uint64_t fallback = 1) const;
  /// --threads, or every core that the process may use.
  int threads() const;
  /// --game, --rules and --players. The game of the first --plugin is the fallback.
  GameChoice game() const;
  /// The flags that stand for settings of a run, and then --set.
  Assignments settings() const;

  /// The --plugin options again, for a command that the user is to type next.
  std::string plugin_words() const;

  std::string plugin_game{};
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<std::vector<Option>> option_groups;
  /// Returns the exit status.
  int (*run)(const Arguments&);
};

// Options that mean the same wherever they apply.
Option json_option();
Option json_progress_option();
Option seed_option();
Option threads_option();
Option device_option();
Option fen_option();
Option encoding_option();
Option overwrite_option();
/// Every command takes it.
Option plugin_option();
std::vector<Option> game_options();

/// The program's name as the user should type it, for suggestions.
std::string program_name();

}  // namespace kingmaker
