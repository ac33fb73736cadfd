#include "kernels/exec/launch.cuh"
#include "kernels/lab/inputs.h"

namespace lucida::lab {
namespace {

struct RandomWords {
  u32* out;
  u32 series;
  LUCIDA_HD void operator()(std::size_t i) const { out[i] = random_word(i, series); }
};

struct RandomFloats {
  float* out;
  u32 series;
  LUCIDA_HD void operator()(std::size_t i) const { out[i] = random_float(i, series); }
};

struct RandomOdds {
  float* out;
  LUCIDA_HD void operator()(std::size_t i) const { out[i] = static_cast<float>(random_odd(i)); }
};

template <class A, class B, class Wide>
struct Powers {
  A* a;
  B* b;
  LUCIDA_HD void operator()(std::size_t i) const {
    const auto x = static_cast<Wide>(i);
    a[i] = static_cast<A>(x);
    b[i] = static_cast<B>(x * x);
  }
};

}  // namespace

void fill_random(const Device& device, View<u32> out, u32 series) {
  launch(device, out.size, RandomWords{out.data, series});
}

void fill_random(const Device& device, View<float> out, u32 series) {
  launch(device, out.size, RandomFloats{out.data, series});
}

void fill_random_odd(const Device& device, View<float> out) {
  launch(device, out.size, RandomOdds{out.data});
}

void fill_powers(const Device& device, View<float> a, View<float> b) {
  // In doubles, because GCC 14 vectorises float(i * i) through 32-bit integers.
  launch(device, a.size, Powers<float, float, double>{a.data, b.data});
}

void fill_powers(const Device& device, View<u32> a, View<u64> b) {
  launch(device, a.size, Powers<u32, u64, u64>{a.data, b.data});
}

}  // namespace lucida::lab
