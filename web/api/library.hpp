#pragma once

#include <string>
#include <vector>

#include "players/entrant.hpp"
#include "storage/run_folder.hpp"

namespace kingmaker::web {

struct Source {
  std::string id;  ///< "run:NAME" or "model:NAME". A checkpoint is "run:NAME/FILE".
  std::string name;
  Path path;

  bool is_run() const { return id.starts_with("run:"); }
};

/// Names it for its file or folder, and numbers a name that is taken.
void add_source(const std::string& prefix, const Path& path, std::vector<Source>& sources);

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

  void add(Path path) { paths_.push_back(std::move(path)); }
  const std::vector<Path>& paths() const { return paths_; }

  /// The game that the page opens with, if no run was named.
  const std::string& first_game() const { return first_game_; }
  const Notices& notices() const { return notices_; }
  TableCache& tables() const { return *tables_; }
  /// Whether a game's endgame tables can be opened at once. If not, asking sets them going.
  std::function<bool(const Rules&)> has_tables = [](const Rules&) { return true; };

  std::vector<Source> sources() const;
  /// These throw a Refusal for an id that is not listed.
  RunFolder run(const std::string& id) const;
  PlayerSpec player(const std::string& id) const;

 private:
  Path path_of(const std::string& id) const;

  std::vector<Path> paths_;
  std::string first_game_;
  Notices notices_;
  std::shared_ptr<TableCache> tables_ = std::make_shared<TableCache>();
};

/// Throws for a model that a browser cannot play.
void require_mlp(const Model& model, const std::string& name);

/// The players that need no file.
const std::vector<std::string>& built_in_players();

std::string checkpoint_id(const std::string& run_id, const Path& checkpoint);

}  // namespace kingmaker::web
