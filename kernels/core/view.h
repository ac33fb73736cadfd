// A pointer and a count, passed by value to kernels on either back end.
#pragma once

#include <concepts>
#include <cstddef>

#include "kernels/core/vec.h"

namespace lucida {

template <class T>
struct View {
  T* data = nullptr;
  std::size_t size = 0;

  LUCIDA_HD T& operator[](std::size_t i) const { return data[i]; }
  LUCIDA_HD bool empty() const { return size == 0; }
  template <std::same_as<const T> Const>
  LUCIDA_HD operator View<Const>() const {
    return {data, size};
  }
};

}  // namespace lucida
