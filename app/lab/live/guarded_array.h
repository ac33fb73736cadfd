// An array between two guard zones, which show whether a kernel wrote outside it.
#pragma once

#include <string>

#include "kernels/exec/buffer.h"

namespace lucida::lab::live {

/// The zones hold NaN, so a read from one spoils the answer. Each array's NaN has bits of its own, so a copy
/// from one zone to another shows too.
class GuardedArray {
 public:
  /// The elements are uninitialised, and aligned as a Buffer's are. `number` differs among a problem's
  /// arrays.
  GuardedArray(const Device& device, std::string name, std::size_t count, std::size_t element_bytes,
               u32 number);

  template <class T>
  View<T> view() const {
    return {reinterpret_cast<T*>(memory_.data() + kGuardWords), words_ * sizeof(u32) / sizeof(T)};
  }
  std::size_t element_bytes() const { return words_per_element_ * sizeof(u32); }
  const std::string& name() const { return name_; }
  /// Names the stray write that is nearest to the array; empty if there was none.
  std::string trespass() const;

 private:
  static constexpr std::size_t kGuardWords = 1 << 16;

  View<u32> zone(bool after) const {
    return {memory_.data() + (after ? kGuardWords + words_ : 0), kGuardWords};
  }

  std::string name_;
  std::size_t words_;
  std::size_t words_per_element_;
  u32 pattern_;
  Buffer<u32> memory_;
};

}  // namespace lucida::lab::live
