#pragma once

#include <vector>

#include "engine/evaluator.hpp"
#include "nn/batch.hpp"
#include "nn/safetensors.hpp"

namespace kingmaker {

/// Samples as the arrays that docs/export.md describes.
class SampleArrays {
 public:
  SampleArrays(Batch batch, Encoding encoding);

  /// Adds what a network makes of each position.
  void predict(Evaluator& network);

  std::vector<ArrayView> views() const;

 private:
  Batch batch_;
  Encoding encoding_;
  std::vector<int32_t> version_{1};
  std::vector<uint8_t> features_;
  std::vector<float> chances_;
  std::vector<float> logits_;
};

}  // namespace kingmaker
