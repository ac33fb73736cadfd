// Atomic operations on plain memory, on either back end.
#pragma once

#include <atomic>
#include <type_traits>

#include "kernels/core/vec.h"

namespace lucida {

/// Returns the earlier value.
template <class T>
LUCIDA_HD T atomic_add(T& total, std::type_identity_t<T> amount) {
#ifdef __CUDA_ARCH__
  using Native = std::conditional_t<std::is_same_v<T, u64>, unsigned long long, T>;
  return atomicAdd(reinterpret_cast<Native*>(&total), amount);
#else
  return std::atomic_ref(total).fetch_add(amount, std::memory_order_relaxed);
#endif
}

/// Looks first, so that it is cheap for all but the few calls that change the value.
LUCIDA_HD void raise_to(u32* maximum, u32 value) {
#ifdef __CUDA_ARCH__
  if (*maximum < value) atomicMax(maximum, value);
#else
  const std::atomic_ref shared(*maximum);
  for (u32 seen = shared.load(); seen < value && !shared.compare_exchange_weak(seen, value);) {
  }
#endif
}

LUCIDA_HD void raise_to(u64* maximum, u64 value) {
#ifdef __CUDA_ARCH__
  atomicMax(reinterpret_cast<unsigned long long*>(maximum), value);
#else
  const std::atomic_ref shared(*maximum);
  for (u64 seen = shared.load(); seen < value && !shared.compare_exchange_weak(seen, value);) {
  }
#endif
}

/// Stores `value` if the place holds 0, and returns what it held.
LUCIDA_HD u32 claim(u32& place, u32 value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(&place, 0, value);
#else
  u32 held = 0;
  std::atomic_ref(place).compare_exchange_strong(held, value, std::memory_order_relaxed);
  return held;
#endif
}

/// An exchange, after which this thread sees all that the one before it had written.
LUCIDA_HD u32 hand_over(u32* mailbox, u32 value) {
#ifdef __CUDA_ARCH__
  __threadfence();
  const u32 earlier = atomicExch(mailbox, value);
  __threadfence();
  return earlier;
#else
  return std::atomic_ref(*mailbox).exchange(value, std::memory_order_acq_rel);
#endif
}

}  // namespace lucida
