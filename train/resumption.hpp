// Whether a folder's run is the one that some settings describe.
#pragma once

#include "storage/run_folder.hpp"
#include "train/settings.hpp"

namespace kingmaker {

/// The settings in a run's config. Throws if they are not those that its models were made with.
Settings saved_settings(const RunFolder& run);

/// Throws if the folder has anything of a run that starting afresh would overwrite.
void require_nothing_trained(const RunFolder& run);

}  // namespace kingmaker
