// What an experiment's arms name outside its folder. All seeds of an arm must have the same, or two
// different things would be pooled as one.
#pragma once

#include "train/experiment/design.hpp"
#include "train/experiment/folder.hpp"

namespace kingmaker {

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
