// What an experiment compares, from a file and flags, and as it is kept in its folder.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "train/config.hpp"

namespace kingmaker {

struct Arm {
  std::string name;
  /// What the user has said, and no defaults, since another build has its own. Beside the keys of a
  /// config there may be "program" and "init".
  std::map<std::string, Assignment> settings{};

  /// Empty if the key is not set.
  std::string value(const std::string& key) const;
};

struct Design {
  static constexpr size_t kMaxArms = 64;

  std::vector<Arm> arms{};  ///< The others are compared with the first.
  int seeds = 8;
  int64_t first_seed = 1;
  std::string play{};  ///< The options of the players that rate the runs; empty for the usual ones.
  bool early_stop = true;
};

/// `file` is what parse_config_with_lists gives, and its paths are from `folder`. `overrides` come
/// over it, and each of `varied`, which is KEY=A,B, multiplies the arms.
Design make_design(const Assignments& file, const Path& folder, const Assignments& overrides,
                   const std::vector<std::string>& varied);

/// The name of an arm, or for a negative index that of the first with half of its budget.
std::string arm_name(const Design& design, int index);

/// TOML that make_design reads back.
std::string design_text(const Design& design);

/// The first thing that the two differ in, their numbers of seeds aside. Empty if there is none.
std::string first_difference(const Design& kept, const Design& wanted);

}  // namespace kingmaker
