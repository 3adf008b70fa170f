// Where things lie in an experiment's folder, which any number of processes may work on.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "nn/model.hpp"
#include "train/experiment/design.hpp"

namespace kingmaker {

/// One arm with one seed, both counted from 0.
struct TrialId {
  /// Stands for the first arm with half of its budget, which shows what training time is worth. A
  /// checkpoint would not, since it lacks what a run gains as its learning rate falls.
  static constexpr int kHalved = -1;

  int arm;
  int seed;

  bool operator<(const TrialId& other) const {
    return std::pair(arm, seed) < std::pair(other.arm, other.seed);
  }
};

/// A checkpoint against the finished run of the first arm with the same seed.
struct Measurement {
  int halvings = 0;  ///< Of the run's time, to where the checkpoint is nearest; 0 is its end.
  double seconds = 0;
  double elo = 0;
  int games = 0;
};

/// A run that has finished training.
struct Trial {
  Totals work{};
  std::string build{};                      ///< The checksum of the program that trained it.
  std::vector<Measurement> measurements{};  ///< Earliest first. Empty until it is rated.

  bool rated() const { return !measurements.empty(); }
};

class ExperimentFolder {
 public:
  explicit ExperimentFolder(Path root) : root_(std::move(root)) {}

  const Path& root() const { return root_; }
  Path design() const { return root_ / "experiment.toml"; }
  Path results(std::string_view extension) const {
    return root_ / ("results" + std::string(extension));
  }
  Path trials_table() const { return root_ / "trials.csv"; }
  Path run(TrialId id) const { return root_ / "runs" / name_of(id); }
  Path trial_file(TrialId id, std::string_view extension) const {
    return root_ / "trials" / (name_of(id) + std::string(extension));
  }

  /// Whether any process has one of its trials in hand.
  bool is_worked_on() const;
  /// For other processes to show. It counts down from now.
  void note_seconds_left(double seconds) const;
  std::optional<double> seconds_left() const;

  /// Nothing if the folder holds no experiment.
  std::optional<Design> load_design() const;
  /// Throws if the folder holds another experiment, or anything else.
  void require_fit(const Design& wanted) const;
  /// Starts the experiment, or joins it. Returns it with the greater of the two numbers of seeds.
  Design enrol(Design wanted) const;
  /// Keeps other processes from the design and the results while the descriptor lives.
  Descriptor lock() const { return lock_file(root_ / "lock"); }

  std::optional<Trial> load(TrialId id) const;
  void save(TrialId id, const Trial& trial) const;

 private:
  static std::string name_of(TrialId id);

  Path root_;
};

// What an experiment's arms name outside its folder. All seeds of an arm must have the same, or two
// different things would be pooled as one.

class Inputs {
 public:
  /// `own_program` trains the arms that name none.
  Inputs(ExperimentFolder folder, Design design, Path own_program)
      : folder_(std::move(folder)),
        design_(std::move(design)),
        own_program_(std::move(own_program)) {}

  /// Copies each initial model into the folder, and notes the checksums of what is too large to
  /// copy or works only where it is. What the folder has already stays.
  void keep(const Notices& notices) const;

  /// The arm's initial model, as it was kept if it has been. Empty if it has none.
  std::string init_of(const Arm& arm) const;
  /// The path of a program or of samples that are no longer what the arm began with, if any.
  std::optional<Path> changed_for(const Arm& arm) const;

 private:
  Path kept(const Path& original, std::string_view extension) const;
  std::vector<Path> fixed_paths(const Arm& arm) const;

  ExperimentFolder folder_;
  Design design_;
  Path own_program_;
};

/// Of a file, or of the files of samples in a folder.
std::string checksum_text(const Path& path);

}  // namespace kingmaker
