#include "train/learner.hpp"

namespace kingmaker {

extern "C" __attribute__((weak)) Learner::Optimiser* kingmaker_new_optimiser(const Model&,
                                                                             const LearnerState&,
                                                                             const LearnerSettings&,
                                                                             int, const Placement&);

namespace {

auto* optimiser_maker() {
  return Module{"torch", "kingmaker_new_optimiser", kWithoutTorch}.entry(kingmaker_new_optimiser);
}

}  // namespace

void require_learner() { optimiser_maker(); }

Learner::Learner(const Model& model, const LearnerState& state, const LearnerSettings& settings,
                 int slices, const Placement& placement)
    : optimiser_(optimiser_maker()(model, state, settings, slices, placement)) {}

}  // namespace kingmaker
