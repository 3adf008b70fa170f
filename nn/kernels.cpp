// Highway compiles this file once for each instruction set.
#include "nn/kernels.hpp"

#ifdef __aarch64__
#include <sys/auxv.h>
#endif

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "nn/architecture.hpp"

// Arrays of vectors stay in registers only if their loops are unrolled.
#define KINGMAKER_UNROLL _Pragma("GCC unroll 32")

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/kernels.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kingmaker::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Ints = hn::RebindToSigned<Floats>;
using Shorts = hn::CappedTag<int16_t, 32>;
constexpr Floats kFloats;
constexpr Ints kInts;
constexpr Shorts kShorts;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(kFloats));
constexpr int kShortLanes = static_cast<int>(hn::MaxLanes(kShorts));
constexpr int kHiddenVectors = PackedWeights::kHiddenStep / kLanes;

/// To each lane of `sum`, adds the dot product of its four bytes of activations and of weights.
template <bool kArmDot>
HWY_INLINE hn::Vec<Ints> add_dot4(hn::Vec<Ints> sum, hn::Vec<Ints> activations,
                                  const int8_t* bytes) {
  const auto weights = hn::Load(kInts, reinterpret_cast<const int32_t*>(bytes));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  // Not the intrinsic, because Highway 1.0 tests for this instruction but does not enable it.
  asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(activations.raw), "vm"(weights.raw));
  return sum;
#elif HWY_ARCH_X86 && HWY_TARGET == HWY_AVX3
  const __m512i pairs = _mm512_maddubs_epi16(activations.raw, weights.raw);
  return {_mm512_add_epi32(sum.raw, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)))};
#elif HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
  const __m256i pairs = _mm256_maddubs_epi16(activations.raw, weights.raw);
  return {_mm256_add_epi32(sum.raw, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))};
#elif HWY_ARCH_WASM
  // It multiplies only pairs of 16 bits, so the even bytes and the odd ones go in turn.
  const v128_t even = wasm_i32x4_dot_i16x8(wasm_v128_and(activations.raw, wasm_i16x8_splat(0xff)),
                                           wasm_i16x8_shr(wasm_i16x8_shl(weights.raw, 8), 8));
  const v128_t odd =
      wasm_i32x4_dot_i16x8(wasm_u16x8_shr(activations.raw, 8), wasm_i16x8_shr(weights.raw, 8));
  return {wasm_i32x4_add(sum.raw, wasm_i32x4_add(even, odd))};
#else
#if HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  if constexpr (kArmDot) {
    // Activations fit 7 bits, so they can be read as signed. The assembler is told of the
    // instruction here, so that the compiler uses it nowhere else.
#ifndef __ARM_FEATURE_DOTPROD
#define KINGMAKER_ALLOW_DOT ".arch armv8.2-a+dotprod\n\t"
#else
#define KINGMAKER_ALLOW_DOT
#endif
    asm(KINGMAKER_ALLOW_DOT "sdot %0.4s, %1.16b, %2.16b"
        : "+w"(sum.raw)
        : "w"(activations.raw), "w"(weights.raw));
    return sum;
  }
#endif
  auto left = activations;
  auto right = weights;
  for (int byte = 0; byte < 4; ++byte) {
    sum = hn::Add(sum, hn::Mul(hn::ShiftRight<24>(left), hn::ShiftRight<24>(right)));
    left = hn::ShiftLeft<8>(left);
    right = hn::ShiftLeft<8>(right);
  }
  return sum;
#endif
}

/// The first layer: updates the sums, and multiplies their clipped halves together.
HWY_INLINE void first_layer(const PackedWeights& net, Accumulator& accumulator,
                            const FeatureSet& features, uint8_t* HWY_RESTRICT activations) {
  constexpr int kTile = 4;
  const size_t width = net.width;
  FixedList<const int16_t*, kMaxFeatures> added;
  FixedList<const int16_t*, kMaxFeatures> removed;
  for (int word = 0; word < net.encoding.feature_words(); ++word) {
    const uint64_t now = features.words[word];
    const uint64_t before = std::exchange(accumulator.features.words[word], now);
    const int16_t* rows = net.input_weight.get() + 2 * width * 64 * word;
    for (const int index : SetBits(now & ~before)) added.push_back(rows + 2 * width * index);
    for (const int index : SetBits(before & ~now)) removed.push_back(rows + 2 * width * index);
  }
  const auto clipped = [](hn::Vec<Shorts> sum) HWY_ATTR {
    return hn::Min(hn::Max(sum, hn::Zero(kShorts)), hn::Set(kShorts, PackedWeights::kSumUnit));
  };
  int16_t* HWY_RESTRICT stored = accumulator.sums.get();
  for (size_t base = 0; base < width; base += size_t{kTile} * kShortLanes) {
    const auto at = [&](int part) {
      return base + size_t{kShortLanes} * (part % kTile) + width * (part / kTile);
    };
    hn::Vec<Shorts> sums[2 * kTile];
    KINGMAKER_UNROLL
    for (int part = 0; part < 2 * kTile; ++part) sums[part] = hn::Load(kShorts, stored + at(part));
    for (const int16_t* row : added) {
      KINGMAKER_UNROLL
      for (int part = 0; part < 2 * kTile; ++part)
        sums[part] = hn::Add(sums[part], hn::Load(kShorts, row + at(part)));
    }
    for (const int16_t* row : removed) {
      KINGMAKER_UNROLL
      for (int part = 0; part < 2 * kTile; ++part)
        sums[part] = hn::Sub(sums[part], hn::Load(kShorts, row + at(part)));
    }
    KINGMAKER_UNROLL
    for (int part = 0; part < 2 * kTile; ++part) hn::Store(sums[part], kShorts, stored + at(part));
    KINGMAKER_UNROLL
    for (int part = 0; part < kTile; ++part) {
      const hn::Rebind<uint8_t, Shorts> bytes;
      // Rounds a x b / 2048 to the nearest: the last bit is kept until 1 has been added.
      const auto doubled =
          hn::MulHigh(hn::ShiftLeft<6>(clipped(sums[part])), clipped(sums[kTile + part]));
      hn::Store(hn::DemoteTo(bytes, hn::ShiftRight<1>(hn::Add(doubled, hn::Set(kShorts, 1)))),
                bytes, activations + at(part));
    }
  }
}

HWY_INLINE bool could_wrap(const PackedWeights& net, const FeatureSet& features) {
  return net.safe_features < net.encoding.features &&
         features.count(net.encoding.feature_words()) > net.safe_features;
}

HWY_NOINLINE void exact_first_layer(const PackedWeights& net, const FeatureSet& features,
                                    uint8_t* activations) {
  const size_t width = net.width;
  const float* bias = &net.exact_input[2 * width * net.encoding.features];
  std::vector<float> sums(bias, bias + 2 * width);
  for (int word = 0; word < net.encoding.feature_words(); ++word) {
    for (const int index : SetBits(features.words[word])) {
      const float* row = &net.exact_input[2 * width * (64 * word + index)];
      for (size_t unit = 0; unit < 2 * width; ++unit) sums[unit] += row[unit];
    }
  }
  // Not std::clamp, which would pass on the NaN of an infinite sum.
  const auto clipped = [](float sum) { return sum > 0 ? std::min(sum, 1.0F) : 0; };
  for (size_t unit = 0; unit < width; ++unit) {
    activations[unit] = static_cast<uint8_t>(std::lround(
        clipped(sums[unit]) * clipped(sums[width + unit]) * PackedWeights::kActivationUnit));
  }
}

/// Both layers that follow keep several partial sums for each output, to hide their latency.
constexpr int kChains = kHiddenVectors <= 2 ? 4 : kHiddenVectors <= 4 ? 2 : 1;

template <bool kArmDot>
HWY_INLINE void hidden_layer(const PackedWeights& net, const uint8_t* activations,
                             float* HWY_RESTRICT out) {
  const size_t hidden = net.hidden;
  for (size_t base = 0; base < hidden; base += PackedWeights::kHiddenStep) {
    hn::Vec<Ints> sums[kChains][kHiddenVectors];
    KINGMAKER_UNROLL
    for (auto& chain : sums) {
      KINGMAKER_UNROLL
      for (auto& sum : chain) sum = hn::Zero(kInts);
    }
    const int8_t* weights = net.hidden_weight.get() + 4 * base;
    for (const uint8_t* next = activations; next < activations + net.width;) {
      KINGMAKER_UNROLL
      for (auto& chain : sums) {
        int32_t four = 0;
        std::memcpy(&four, next, sizeof four);
        KINGMAKER_UNROLL
        for (size_t part = 0; part < kHiddenVectors; ++part) {
          chain[part] =
              add_dot4<kArmDot>(chain[part], hn::Set(kInts, four), weights + 4 * part * kLanes);
        }
        next += 4;
        weights += 4 * hidden;
      }
    }
    KINGMAKER_UNROLL
    for (size_t part = 0; part < kHiddenVectors; ++part) {
      auto sum = sums[0][part];
      KINGMAKER_UNROLL
      for (int chain = 1; chain < kChains; ++chain) sum = hn::Add(sum, sums[chain][part]);
      const size_t at = base + part * kLanes;
      const auto scaled =
          hn::MulAdd(hn::ConvertTo(kFloats, sum), hn::Load(kFloats, &net.hidden_scale[at]),
                     hn::Load(kFloats, &net.hidden_bias[at]));
      hn::Store(hn::Max(scaled, hn::Zero(kFloats)), kFloats, out + at);
    }
  }
}

HWY_INLINE void residual_layer(const PackedWeights& net, const float* in, float* HWY_RESTRICT out) {
  const size_t hidden = net.hidden;
  for (size_t base = 0; base < hidden; base += PackedWeights::kHiddenStep) {
    hn::Vec<Floats> sums[kChains][kHiddenVectors];
    KINGMAKER_UNROLL
    for (auto& chain : sums) {
      KINGMAKER_UNROLL
      for (auto& sum : chain) sum = hn::Zero(kFloats);
    }
    const float* weights = net.residual_weight.get() + base;
    for (const float* next = in; next < in + hidden;) {
      KINGMAKER_UNROLL
      for (auto& chain : sums) {
        KINGMAKER_UNROLL
        for (size_t part = 0; part < kHiddenVectors; ++part) {
          chain[part] = hn::MulAdd(hn::Set(kFloats, *next),
                                   hn::Load(kFloats, weights + part * kLanes), chain[part]);
        }
        ++next;
        weights += hidden;
      }
    }
    KINGMAKER_UNROLL
    for (size_t part = 0; part < kHiddenVectors; ++part) {
      const size_t at = base + part * kLanes;
      auto sum = hn::Load(kFloats, &net.residual_bias[at]);
      KINGMAKER_UNROLL
      for (auto& chain : sums) sum = hn::Add(sum, chain[part]);
      hn::Store(hn::Add(hn::Load(kFloats, in + at), hn::Max(sum, hn::Zero(kFloats))), kFloats,
                out + at);
    }
  }
}

template <bool kArmDot>
HWY_INLINE float policy_output(const PackedWeights& net, const uint8_t* activations, size_t index) {
  const int8_t* row = net.policy_weight.get() + index * net.width;
  auto sum = hn::Zero(kInts);
  for (int at = 0; at < net.width; at += 4 * kLanes) {
    sum = add_dot4<kArmDot>(
        sum, hn::Load(kInts, reinterpret_cast<const int32_t*>(activations + at)), row + at);
  }
  return net.policy_bias[index] +
         net.policy_scale[index] * static_cast<float>(hn::GetLane(hn::SumOfLanes(kInts, sum)));
}

template <bool kArmDot>
void forward(const PackedWeights& net, Accumulator& accumulator, Query& query, float* outcomes) {
  HWY_ALIGN uint8_t first[Architecture::kMaxWidth];
  HWY_ALIGN float second[Architecture::kMaxHidden];
  HWY_ALIGN float third[Architecture::kMaxHidden];
  if (could_wrap(net, query.features)) {
    exact_first_layer(net, query.features, first);
  } else {
    first_layer(net, accumulator, query.features, first);
  }
  hidden_layer<kArmDot>(net, first, second);
  residual_layer(net, second, third);
  const float* weights = net.value_weight.get();
  for (int outcome = 0; outcome < net.encoding.outcomes(); ++outcome, weights += net.hidden) {
    auto sum = hn::Zero(kFloats);
    for (int at = 0; at < net.hidden; at += kLanes) {
      sum = hn::MulAdd(hn::Load(kFloats, third + at), hn::Load(kFloats, weights + at), sum);
    }
    outcomes[outcome] = net.value_bias[outcome] + hn::GetLane(hn::SumOfLanes(kFloats, sum));
  }
  float shared = 0;  // moves come grouped by their first factor
  for (int move = 0; move < query.moves.size(); ++move) {
    const PolicyIndex index = query.moves[move];
    if (move == 0 || index.first != query.moves[move - 1].first)
      shared = policy_output<kArmDot>(net, first, index.first);
    query.logits[move] = net.encoding.policy_factors == 2
                             ? shared + policy_output<kArmDot>(net, first, index.second)
                             : shared;
  }
}

ForwardKernel this_kernel([[maybe_unused]] bool arm_dot) {
#if HWY_ARCH_ARM_A64
  if (arm_dot) return forward<true>;
#endif
  return forward<false>;
}

}  // namespace kingmaker::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kingmaker {

HWY_EXPORT(this_kernel);

std::vector<int64_t> kernel_targets() {
  static const std::vector<int64_t> supported = hwy::SupportedAndGeneratedTargets();
  std::vector<int64_t> targets = supported;
#ifdef __aarch64__
  if (has_arm_dot_product(::getauxval(AT_HWCAP))) targets.insert(targets.begin(), -targets[0]);
#endif
  return targets;
}

std::string kernel_target_name(int64_t target) {
  return std::string(hwy::TargetName(std::abs(target))) + (target < 0 ? "_DOT" : "");
}

ForwardKernel forward_kernel(int64_t target) {
  // Highway dispatches through one global choice, so make it, read the kernel, and undo it.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  hwy::GetChosenTarget().Update(std::abs(target));
  const ForwardKernel kernel = HWY_DYNAMIC_DISPATCH(this_kernel)(target < 0);
  hwy::GetChosenTarget().DeInit();
  return kernel;
}

}  // namespace kingmaker
#endif
