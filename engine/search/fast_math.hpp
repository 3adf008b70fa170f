// Approximations for the inner loops of the searches, where libm would cost as much as a network.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

namespace kingmaker {

/// e^x for x <= 0, within 0.02%.
inline float fast_exp(float x) {
  const float twos = std::max(x * 1.44269504F, -100.0F) + 127;
  const auto whole = static_cast<int32_t>(twos);
  const float part = twos - static_cast<float>(whole);
  const float power = 1 + part * (0.695502F + part * (0.226270F + part * 0.078024F));
  return power * std::bit_cast<float>(whole << 23);
}

/// ln(x) for x > 0, within 0.002.
inline float fast_log(float x) {
  const auto bits = std::bit_cast<int32_t>(x);
  const float part = std::bit_cast<float>((bits & 0x7fffff) | 0x3f800000) - 1;
  return static_cast<float>((bits >> 23) - 127) * 0.69314718F +
         part * (0.986200F + part * (-0.408403F + part * 0.115350F));
}

/// Turns logits into probabilities in place.
inline void softmax(std::span<float> logits) {
  float top = logits[0];
  for (const float logit : logits) top = std::max(top, logit);
  float sum = 0;
  for (float& logit : logits) sum += logit = fast_exp(logit - top);
  const float scale = 1 / sum;
  for (float& weight : logits) weight *= scale;
}

}  // namespace kingmaker
