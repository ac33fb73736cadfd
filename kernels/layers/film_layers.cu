#include "kernels/exec/launch.cuh"
#include "kernels/layers/film_layers.h"

namespace lucida::kernels {
namespace {

struct WriteColor {
  const vec4* film;
  bool clear;
  const vec4* plate;
  vec4* color;

  LUCIDA_HD void operator()(std::size_t i) const {
    const vec3 light = glm::max(vec3(film[i]), 0.0F);
    const float alpha = clear ? clamp01(film[i].w) : 1;
    color[i] = plate == nullptr ? vec4(light, alpha) : vec4(light + vec3(plate[i]) * (1 - alpha), 1);
  }
};

struct WriteAlbedo {
  const Aovs* aovs;
  vec3* albedo;

  LUCIDA_HD void operator()(std::size_t i) const { albedo[i] = aovs[i].albedo; }
};

}  // namespace

void write_color(const Device& device, View<const vec4> film, bool clear, const vec4* plate, vec4* color) {
  launch(device, film.size, WriteColor{film.data, clear, plate, color});
}

void write_albedo(const Device& device, View<const Aovs> aovs, vec3* albedo) {
  launch(device, aovs.size, WriteAlbedo{aovs.data, albedo});
}

}  // namespace lucida::kernels
