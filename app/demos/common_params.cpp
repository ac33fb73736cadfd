#include "app/demos/registry.h"

namespace lucida {

const std::vector<ParamSpec>& common_params() {
  static const std::vector<ParamSpec> specs = {
      {.key = "render.spp",
       .label = "Sample limit",
       .type = ParamType::kInt,
       .default_value = std::int64_t{1024},
       .min = 1,
       .max = 1 << 24,
       .logarithmic = true,
       .help = "Stop after this many samples a pixel.",
       .invalidates = Invalidates::kNothing,
       .flag = "--spp"},
      {.key = "render.seconds",
       .label = "Time limit",
       .default_value = 0.0,
       .min = 0,
       .max = 1e7,
       .logarithmic = true,
       .help = "Stop after this many seconds of rendering; 0 sets no limit.",
       .invalidates = Invalidates::kNothing,
       .flag = "--seconds"},
      {.key = "render.seed",
       .label = "Seed",
       .type = ParamType::kInt,
       .default_value = std::int64_t{0},
       .min = 0,
       .max = 0xffffffffU,
       .help = "Selects the random numbers. The same seed gives the same picture.",
       .flag = "--seed"},
      {.key = "bench.runs",
       .label = "Timed runs",
       .type = ParamType::kInt,
       .default_value = std::int64_t{9},
       .min = 1,
       .max = 1000,
       .logarithmic = true,
       .help = "Timed runs of each variant, after one that warms up. The median is reported.",
       .invalidates = Invalidates::kNothing},
  };
  return specs;
}

}  // namespace lucida
