#pragma once

#include <array>
#include <cassert>

namespace kingmaker {

/// A list on the stack. Its storage starts uninitialised, because searches make one at every node.
template <class T, int Capacity>
class FixedList {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): "= default" would let `{}` zero the storage.
  FixedList() {}

  void push_back(const T& item) {
    assert(size_ < Capacity);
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
