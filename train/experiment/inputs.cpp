#include "train/experiment/inputs.hpp"

#include <algorithm>

#include "players/models.hpp"
#include "train/sample_folder.hpp"

namespace kingmaker {

std::string checksum_text(const Path& path) {
  constexpr size_t kMaxFileBytes = size_t{1} << 30;
  uint32_t sum = 0;
  for (const Path& file :
       std::filesystem::is_directory(path) ? SampleFolder(path).shards() : std::vector{path})
    sum = checksum(read_file(file, kMaxFileBytes), sum);
  return fmt::format("{:08x}", sum);
}

Path Inputs::kept(const Path& original, std::string_view extension) const {
  return std::filesystem::absolute(folder_.root()) / "inputs" /
         fmt::format("{:08x}{}", checksum(original.string()), extension);
}

/// Where all arms have this program, a new build changes both runs of a seed alike.
std::vector<Path> Inputs::fixed_paths(const Arm& arm) const {
  const auto names_program = [](const Arm& each) { return !each.value("program").empty(); };
  std::vector<Path> paths;
  if (std::ranges::any_of(design_.arms, names_program))
    paths.emplace_back(names_program(arm) ? Path(arm.value("program")) : own_program_);
  if (!arm.value("learner.data").empty()) paths.emplace_back(arm.value("learner.data"));
  return paths;
}

void Inputs::keep(const Notices& notices) const {
  const Descriptor held = folder_.lock();
  const auto is_new = [](const Path& path) {
    make_folder(path.parent_path());
    return !std::filesystem::exists(path);
  };
  for (const Arm& arm : design_.arms) {
    const std::string init = arm.value("init");
    if (!init.empty() && init != "shipped" && is_new(kept(init, ".safetensors")))
      save_model(load_model_or_run(init, notices), kept(init, ".safetensors"));
    for (const Path& path : fixed_paths(arm)) {
      if (is_new(kept(path, ".txt"))) write_file(kept(path, ".txt"), checksum_text(path));
    }
  }
}

std::string Inputs::init_of(const Arm& arm) const {
  const Path copy = kept(arm.value("init"), ".safetensors");
  return std::filesystem::exists(copy) ? copy.string() : arm.value("init");
}

std::optional<Path> Inputs::changed_for(const Arm& arm) const {
  for (const Path& path : fixed_paths(arm)) {
    if (start_of_file(kept(path, ".txt"), 64) != checksum_text(path)) return path;
  }
  return std::nullopt;
}

}  // namespace kingmaker
