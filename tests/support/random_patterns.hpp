#pragma once

#include "engine/random.hpp"
#include "nn/native.hpp"

namespace kingmaker {

inline Model with_random_patterns(Model model) {
  Random random(1);
  for (float& weight : model.tensors.at("pattern.weight").values) weight = random.uniform() - 0.5F;
  return rounded_as_played(std::move(model));
}

}  // namespace kingmaker
