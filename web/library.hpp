#pragma once

#include <string>
#include <vector>

#include "players/entrant.hpp"
#include "storage/run_folder.hpp"
#include "train/experiment/folder.hpp"

namespace kingmaker::web {

struct Source {
  std::string id;  ///< "run:NAME" or "model:NAME". A checkpoint is "run:NAME/FILE".
  std::string name;
  Path path;

  bool is_run() const { return id.starts_with("run:"); }
};

/// The runs and models on offer. A request names one by an id, which is only ever compared with
/// those of the listing and never becomes a path.
class Library {
 public:
  /// Each path is a model file, a run or an experiment, or a folder of those, which may appear
  /// later.
  Library(std::vector<Path> paths, std::string first_game, Notices notices)
      : paths_(std::move(paths)),
        first_game_(std::move(first_game)),
        notices_(std::move(notices)) {}

  /// The game that the page opens with, if no run was named.
  const std::string& first_game() const { return first_game_; }
  const Notices& notices() const { return notices_; }
  TableCache& tables() const { return *tables_; }

  std::vector<Source> sources() const;
  /// Each id is "experiment:NAME".
  std::vector<Source> experiments() const;
  /// These throw a Refusal for an id that is not listed.
  RunFolder run(const std::string& id) const;
  ExperimentFolder experiment(const std::string& id) const;
  PlayerSpec player(const std::string& id) const;

 private:
  Path path_of(const std::string& id) const;

  std::vector<Path> paths_;
  std::string first_game_;
  Notices notices_;
  std::shared_ptr<TableCache> tables_ = std::make_shared<TableCache>();
};

/// The players that need no file.
const std::vector<std::string>& built_in_players();

std::string checkpoint_id(const std::string& run_id, const Path& checkpoint);

}  // namespace kingmaker::web
