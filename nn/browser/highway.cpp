// Takes the place of Highway's compiled library, of which no package has a build for WebAssembly.
// There is one target, so there is nothing to detect.
#include <hwy/aligned_allocator.h>
#include <hwy/targets.h>

#include <cstdlib>

namespace hwy {

int64_t SupportedTargets() { return HWY_STATIC_TARGET; }

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

void* AllocateAlignedBytes(size_t bytes, AllocPtr /*allocate*/, void* /*opaque*/) {
  return std::aligned_alloc(HWY_ALIGNMENT, RoundUpTo(bytes + 1, HWY_ALIGNMENT));
}

void FreeAlignedBytes(const void* bytes, FreePtr /*release*/, void* /*opaque*/) {
  std::free(const_cast<void*>(bytes));
}

}  // namespace hwy
