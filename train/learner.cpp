#include "train/learner.hpp"

#include "nn/torch_backend.hpp"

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

Learner::~Learner() = default;

void Learner::in_turn(int count, const std::function<void(int)>& job) {
  for (int index = 0; index < count; ++index) job(index);
}

void Learner::step(const Feed& feed, int64_t steps_taken, double rate, const Share& share) {
  optimiser_->step(feed, steps_taken, rate, share);
}

Losses Learner::take_losses() { return optimiser_->take_losses(); }

LearnerState Learner::state() const { return optimiser_->state(); }

}  // namespace kingmaker
