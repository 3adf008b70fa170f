// Included before each file that is linted. Clang instantiates the constexpr members of C++20's
// std::vector too early for LibTorch 1.13's headers, so here they are ordinary members.
#include <algorithm>
#include <memory>
#include <string>
#pragma push_macro("_GLIBCXX20_CONSTEXPR")
#undef _GLIBCXX20_CONSTEXPR
#define _GLIBCXX20_CONSTEXPR
#define __fill_a1 fill_bits  // <algorithm> has already declared it constexpr
#include <vector>
#undef __fill_a1
#pragma pop_macro("_GLIBCXX20_CONSTEXPR")
