#include "train/publisher.hpp"

#include "io/error.hpp"
#include "nn/native.hpp"

namespace kingmaker {

bool Publisher::finds(const Model& model, const Warn& warn) {
  const auto is_current = [&](const Path& path) {
    try {
      if (!std::filesystem::exists(path)) return false;
      const Tensors found = load_model(path).tensors;
      return found == model.tensors || found == rounded_as_played(model).tensors;
    } catch (const NewerFormat&) {
      throw;
    } catch (const Error& error) {
      warn(fmt::format("{}; writing it again from the saved state", error.what()));
      return false;
    }
  };
  const int64_t steps = model.trained.steps;
  const bool has_checkpoint = steps == 0 || is_current(folder_.checkpoint(steps));
  if (!is_current(folder_.model()) || !has_checkpoint) return false;
  if (load_model(folder_.model()).tensors == model.tensors) unrounded_step_ = steps;
  return true;
}

void Publisher::publish(const Model& model) const {
  const int64_t steps = model.trained.steps;
  const std::string bytes =
      encode_model(steps == unrounded_step_ ? model : rounded_as_played(model));
  if (steps > 0) {
    make_folder(folder_.checkpoint_folder());
    write_file(folder_.checkpoint(steps), bytes);
    folder_.thin_checkpoints(checkpoints_kept_);
  }
  write_file(folder_.model(), bytes);
}

}  // namespace kingmaker
