#include "kernels/post/white_balance.h"

#include <algorithm>

#include <glm/matrix.hpp>

#include "kernels/core/color.h"

namespace lucida::kernels {
namespace {

using glm::dmat3;
using glm::dvec2;
using glm::dvec3;

// Chromaticities are CIE 1960 uv here, the plane in which temperature and Duv are defined.
dvec2 uv_of(dvec2 xy) { return dvec2(4, 6) * xy / (12 * xy.y - 2 * xy.x + 3); }
dvec2 xy_of(dvec2 uv) { return dvec2(3, 2) * uv / (2 * uv.x - 8 * uv.y + 4); }

/// Krystek's (1985) fit.
dvec2 black_body(double t) {
  return {
      (0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7)) / (1 + t * (8.42420235e-4 + t * 7.08145163e-7)),
      (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8)) /
          (1 + t * (-2.89741816e-5 + t * 1.61456053e-7))};
}

/// CIE 15. The D illuminants were named before the second radiation constant went from 1.4380 to 1.4388.
dvec2 daylight(double nominal) {
  const double r = 1000 / (nominal * 1.4388 / 1.4380);
  const double x = r >= 1 / 7.0 ? 0.244063 + r * (0.09911 + r * (2.9678 - r * 4.6070))
                                : 0.237040 + r * (0.24748 + r * (1.9018 - r * 2.0064));
  return uv_of({x, x * (2.870 - 3 * x) - 0.275});
}

dvec2 white_xy(double temperature, double tint) {
  const dvec2 on_curve = glm::mix(black_body(temperature), daylight(std::max(temperature, 4000.0)),
                                  glm::smoothstep(4000.0, 5000.0, temperature));
  const dvec2 along = normalize(black_body(temperature + 1) - black_body(temperature));
  return xy_of(on_curve + dvec2(along.y, -along.x) * (tint / 3000));
}

dvec3 xyz_of(dvec2 xy) { return dvec3(xy, 1 - xy.x - xy.y) / xy.y; }

dmat3 xyz_from_rgb() {
  return {0.4123908, 0.2126390, 0.0193308, 0.3575843, 0.7151687, 0.1191948, 0.1804808, 0.0721923, 0.9505322};
}

}  // namespace

vec2 white_point(float temperature, float tint) { return white_xy(temperature, tint); }

vec3 light_color(float temperature) {
  if (temperature == kNeutralTemperature) return vec3(1);
  // Below 1900 K it is redder than Rec. 709 reaches.
  const vec3 color = glm::max(inverse(xyz_from_rgb()) * xyz_of(white_xy(temperature, 0)), 0.0);
  return color / luminance(color);
}

glm::mat3 white_balance(float temperature, float tint) {
  if (temperature == kNeutralTemperature && tint == 0) return {1};
  // By columns.
  const dmat3 cones_from_xyz(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
  // A candle with a strong green tint lies outside the visible colours, where a response could pass zero.
  const auto cones = [&](dvec2 xy) { return glm::max(cones_from_xyz * xyz_of(xy), 0.05); };
  const dvec3 gain = cones(white_xy(kNeutralTemperature, 0)) / cones(white_xy(temperature, tint));
  const dmat3 cones_from_rgb = cones_from_xyz * xyz_from_rgb();
  return inverse(cones_from_rgb) * dmat3(gain.x, 0, 0, 0, gain.y, 0, 0, 0, gain.z) * cones_from_rgb;
}

}  // namespace lucida::kernels
