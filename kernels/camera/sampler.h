// A path's random numbers. They depend only on seed, pixel, sample and dimension.
#pragma once

#include "kernels/core/philox.h"
#include "kernels/core/sobol.h"

namespace lucida::kernels {

enum class SamplerKind : u32 { kSobol, kPhilox };

struct SamplerSettings {
  SamplerKind kind = SamplerKind::kSobol;
  u32 seed = 0;
  /// Added to each sample's number.
  u32 first_sample = 0;
};

/// What a pair of numbers decides. The first three are drawn once a path, the others once a bounce.
enum class Draw : u32 {
  kPixel,
  kLens,
  kTimeAndWavelength,
  kLightPoint,
  kLightAndRoulette,
  kDirection,
  kLobe,
  kDistance,
  kCount
};

class Sampler {
 public:
  Sampler() = default;
  LUCIDA_HD Sampler(const SamplerSettings& settings, u32 pixel, u32 sample)
      : philox_(settings.kind == SamplerKind::kPhilox),
        seed_(philox_ ? settings.seed : hash32(hash32(settings.seed, pixel))),
        pixel_(pixel),
        sample_(settings.first_sample + sample) {}

  LUCIDA_HD vec2 operator()(Draw draw, int bounce = 0) const {
    const u32 dimension = static_cast<u32>(bounce) * static_cast<u32>(Draw::kCount) + static_cast<u32>(draw);
    if (philox_) return philox4(seed_, pixel_, sample_, dimension);
    return sobol2(sample_, hash32(seed_ + dimension * 0x9e3779b9U));
  }

  /// In the whole picture.
  LUCIDA_HD u32 sample() const { return sample_; }

 private:
  bool philox_ = false;
  u32 seed_ = 0;
  u32 pixel_ = 0;
  u32 sample_ = 0;
};

}  // namespace lucida::kernels
