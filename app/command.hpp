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
inline const Option kJsonOption{"--json", "", "Print one JSON object"};
inline const Option kJsonProgressOption{"--json-progress", "",
                                        "Give progress on standard error as lines of JSON"};
inline const Option kSeedOption{"--seed", "N", "Seed of the random choices"};
inline const Option kThreadsOption{"--threads", "N", "Threads to use (default: every core)"};
inline const Option kDeviceOption{
    "--device", "auto|cpu|cuda[:N]",
    "Where LibTorch computes (default: a GPU, if the network gains by one)"};
inline const Option kFenOption{"--fen", "POSITION", "Begin from this position"};
inline const Option kEncodingOption{
    "--encoding", "NAME",
    "That of the text files, such as windows-1250 (default: UTF-8, UTF-16, Windows-1252 or "
    "1251, by their look)"};
inline const Option kOverwriteOption{"--overwrite", "", "Replace whatever --out holds"};
/// Every command takes it.
inline const Option kPluginOption{
    "--plugin", "PATH", "Load a game of your own, made by ./run plugin", Option::kRepeated};
std::vector<Option> game_options();

/// The program's name as the user should type it, for suggestions.
std::string program_name();

/// In the order of --help.
std::vector<Command> all_commands();

Command analyze_command();
Command balance_command();
Command bench_command();
Command book_command();
Command check_game_command();
Command completion_command();
Command eval_command();
Command experiment_command();
Command export_command();
Command hub_command();
Command match_command();
Command moves_command();
Command pdn_command();
Command perft_command();
Command play_command();
Command problems_command();
Command selfplay_command();
Command serve_command();
Command site_command();
Command solve_command();
Command tablebase_command();
Command tournament_command();
Command train_command();
Command tune_command();

}  // namespace kingmaker
