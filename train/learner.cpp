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

constexpr std::array kGroups{&LearnerState::weights, &LearnerState::first_moments,
                             &LearnerState::second_moments, &LearnerState::bases};

}  // namespace

void require_learner() { optimiser_maker(); }

Learner::Learner(const Model& model, const LearnerState& state, const LearnerSettings& settings,
                 int slices, const Placement& placement)
    : new_optimiser_([=, shape = expert_of(model, 0)](const LearnerState& own) {
        return optimiser_maker()(shape, own, settings, slices, placement);
      }),
      phases_(state.weights) {
  for (int expert = 0; expert < phases_.experts(); ++expert) {
    LearnerState own;
    for (const auto group : kGroups) own.*group = phases_.part(state.*group, expert);
    optimisers_.emplace_back(new_optimiser_(own));
  }
}

void Learner::divide_at(int pieces) {
  const auto parent = optimisers_.begin() + phases_.expert_for(pieces);
  optimisers_.emplace(parent, new_optimiser_((*parent)->state()));
  phases_.divide_at(pieces);
}

Losses Learner::take_losses() {
  Losses sum;
  for (const auto& optimiser : optimisers_) {
    const Losses own = optimiser->take_losses();
    sum = {sum.value + own.value, sum.policy + own.policy};
  }
  return sum;
}

LearnerState Learner::state() const {
  LearnerState all;
  for (int expert = 0; expert < phases_.experts(); ++expert) {
    LearnerState own = optimisers_[expert]->state();
    for (const auto group : kGroups) phases_.add_part(all.*group, expert, std::move(own.*group));
  }
  phases_.add_bounds(all.weights);
  return all;
}

}  // namespace kingmaker
