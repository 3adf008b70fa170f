#pragma once

#include <array>
#include <cassert>

#ifdef KINGMAKER_PLUGIN
#include "io/error.hpp"
#endif

namespace kingmaker {

/// A plugin's code is new, so there an overflow is an error and not a crash.
inline void require_room([[maybe_unused]] int index, [[maybe_unused]] int room,
                         [[maybe_unused]] const char* what) {
#ifdef KINGMAKER_PLUGIN
  if (index < 0 || index >= room)
    throw Error("the game has {} beyond the {} that there is room for", what, room);
#endif
  assert(index >= 0 && index < room);
}

/// A list on the stack. Its storage starts uninitialised, because searches make one at every node.
template <class T, int Capacity>
class FixedList {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): "= default" would let `{}` zero the storage.
  FixedList() {}

  void push_back(const T& item) {
    require_room(size_, Capacity, "a move");
    items_[size_++] = item;
  }
  void clear() { size_ = 0; }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](int index) { return items_[index]; }
  const T& operator[](int index) const { return items_[index]; }
  T* begin() { return items_.data(); }
  T* end() { return items_.data() + size_; }
  const T* begin() const { return items_.data(); }
  const T* end() const { return items_.data() + size_; }

 private:
  int size_ = 0;
  std::array<T, Capacity> items_;
};

}  // namespace kingmaker
