#include "kernels/light/skies.h"

#include "kernels/core/sampling.h"
#include "kernels/exec/parallel.h"

namespace lucida::kernels {
namespace {

constexpr float kDegree = kPi / 180;

template <class Radiance>
ImageF paint(int height, const Radiance& radiance) {
  ImageF image({2 * height, height});
  const float step = 180.0F / static_cast<float>(height);
  parallel_for(height, [&](std::size_t y) {
    for (int x = 0; x < image.size.x; ++x) {
      const vec3 direction =
          direction_at(90 - (static_cast<float>(y) + 0.5F) * step, -(static_cast<float>(x) + 0.5F) * step);
      image.at(x, static_cast<int>(y)) = vec4(radiance(direction), 1);
    }
  });
  return image;
}

/// The air along a ray, as a multiple of the air overhead; about 38 at the horizon (Rozenberg 1966).
float air_mass(float sine_of_elevation) {
  const float s = glm::max(sine_of_elevation, 0.0F);
  return 1 / (s + 0.025F * std::exp(-11 * s));
}

/// 1 inside a rectangle of the given half-angles around an elevation and an azimuth, with soft edges.
float soft_box(vec3 direction, float elevation, float azimuth, vec2 half_angles) {
  const vec3 centre = direction_at(elevation, azimuth);
  const vec3 p = Frame::around(centre, cross(vec3(0, 1, 0), centre)).to_local(direction);
  if (p.z <= 0) return 0;
  const vec2 reach = abs(vec2(p)) / p.z / (half_angles * kDegree);
  return (1 - glm::smoothstep(0.85F, 1.0F, reach.x)) * (1 - glm::smoothstep(0.85F, 1.0F, reach.y));
}

}  // namespace

vec3 direction_at(float elevation, float azimuth) {
  const float level = std::cos(elevation * kDegree);
  return {level * std::sin(azimuth * kDegree), std::sin(elevation * kDegree),
          level * std::cos(azimuth * kDegree)};
}

ImageF sun_and_sky(float sun_elevation, float sun_azimuth) {
  // Optical depths straight up, at the wavelengths of red, green and blue.
  const vec3 air(0.052F, 0.108F, 0.25F);
  const vec3 haze(0.03F);
  constexpr float kSunIrradiance = 4.2F;
  constexpr float kSunRadius = 0.6F * kDegree;  // over twice the real one, so that it covers a few texels
  constexpr float kHazeForward = 0.75F;
  /// Stands in for the light that scatters more than once.
  constexpr float kSkyGain = 2.2F;

  const vec3 sun = direction_at(sun_elevation, sun_azimuth);
  const vec3 sunlight = kSunIrradiance * glm::exp(-(air + haze) * air_mass(sun.y));
  const vec3 ground = vec3(0.26F, 0.24F, 0.21F) * (sunlight * glm::max(sun.y, 0.0F) * kInvPi + 0.12F);
  return paint(512, [&](vec3 direction) {
    const float cosine = dot(direction, sun);
    const float air_phase = 3 / (16 * kPi) * (1 + sqr(cosine));
    const float haze_phase = (1 - sqr(kHazeForward)) /
                             (4 * kPi * std::pow(1 + sqr(kHazeForward) - 2 * kHazeForward * cosine, 1.5F));
    const vec3 scattered = 1.0F - glm::exp(-(air + haze) * air_mass(direction.y));
    // The air that is seen overhead is high up, where the sun has been dimmed less.
    const float depth = glm::mix(0.55F, 0.15F, safe_sqrt(direction.y));
    const vec3 lit = kSunIrradiance * glm::exp(-(air + haze) * (air_mass(sun.y) * depth));
    vec3 sky = lit * scattered * (kSkyGain * air * air_phase + haze * haze_phase) / (air + haze);
    const float disc = 1 - glm::smoothstep(0.6F, 1.4F, length(direction - sun) / kSunRadius);
    sky += sunlight * disc / (kPi * sqr(kSunRadius));
    return mix(ground, sky, glm::smoothstep(-0.03F, 0.0F, direction.y));
  });
}

ImageF studio() {
  return paint(256, [&](vec3 direction) {
    const vec3 room =
        mix(vec3(0.13F, 0.13F, 0.135F), vec3(0.36F, 0.37F, 0.39F), glm::smoothstep(-0.7F, 0.8F, direction.y));
    return room + vec3(9.0F, 8.6F, 8.0F) * soft_box(direction, 42, -42, {19, 15}) +
           vec3(2.3F, 2.5F, 2.8F) * soft_box(direction, 20, 68, {14, 24}) +
           5 * soft_box(direction, 48, 155, {28, 7});
  });
}

ImageF softboxes() {
  return paint(256, [&](vec3 direction) {
    const float walls = glm::mix(0.12F, 0.36F, glm::smoothstep(0.3F, -0.7F, direction.z));
    const float flags =
        1 - 0.85F * glm::max(soft_box(direction, 8, 92, {13, 50}), soft_box(direction, 8, -98, {10, 50}));
    const float room = glm::mix(0.5F, walls * flags, glm::smoothstep(-0.25F, 0.1F, direction.y));
    // The top light is a little behind, so that its shadow shows in front.
    return room + vec3(6.1F, 6.0F, 5.8F) * soft_box(direction, 34, -52, {19, 19}) +
           vec3(4.2F) * soft_box(direction, 72, -165, {20, 16}) +
           vec3(0.8F, 0.83F, 0.88F) * soft_box(direction, 14, 42, {15, 27}) +
           vec3(3.0F) *
               (soft_box(direction, 20, 128, {5, 24}) + 0.5F * soft_box(direction, 20, -135, {4, 24}));
  });
}

ImageF strips() {
  return paint(256, [&](vec3 direction) {
    const float room =
        glm::mix(0.025F, 0.12F, glm::smoothstep(-0.4F, 0.9F, direction.z + 0.5F * direction.y));
    return room + vec3(6.6F, 6.3F, 5.8F) * soft_box(direction, 36, -48, {18, 16}) +
           vec3(3.0F) * soft_box(direction, 80, 0, {30, 10}) +
           vec3(0.5F) * soft_box(direction, 48, 180, {45, 16}) +
           vec3(0.7F) * soft_box(direction, 15, 45, {12, 24}) +
           vec3(9.0F, 9.6F, 11.0F) * soft_box(direction, 24, 118, {5, 28}) +
           vec3(6.0F) * soft_box(direction, 24, -122, {4, 28});
  });
}

}  // namespace lucida::kernels
