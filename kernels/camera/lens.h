// Turns pixels into camera rays.
#pragma once

#include "kernels/camera/camera.h"
#include "kernels/camera/sampler.h"
#include "kernels/core/ray.h"
#include "kernels/core/sampling.h"

namespace lucida::kernels {

/// Pixels are numbered down the columns of strips four rows high, so that a warp covers an 8x4 tile.
LUCIDA_HD ivec2 pixel_position(u32 pixel, ivec2 size) {
  const u32 strip = pixel / (4 * size.x);
  const u32 within = pixel - strip * 4 * size.x;
  const u32 rows = glm::min(4U, size.y - 4 * strip);
  return {within / rows, 4 * strip + within % rows};
}

/// Where the rays of a frame pass: all through the same point of a pixel, and through one pixel of each
/// square.
struct Jitter {
  /// In pixels; 0 if each ray finds its own way.
  int side = 0;
  ivec2 phase{0};
  /// From 0 to 1.
  vec2 within{0.5F};

  /// Squares in a row take different rows of pixels, and those in a column different columns, so a thin line
  /// cannot run between the rays.
  LUCIDA_HD ivec2 pixel_in(ivec2 square) const {
    return square * side + (phase + ivec2(square.y, square.x)) % side;
  }
};

class Lens {
 public:
  Lens() = default;
  /// `origin` is the world point that the renderer's coordinates start from. Throws a UsageError if the eye
  /// is at the target.
  Lens(const Camera& camera, ivec2 size, vec3 origin);

  LUCIDA_HD ivec2 size() const { return size_; }
  LUCIDA_HD vec3 eye() const { return eye_; }
  /// The picture's height over its distance.
  LUCIDA_HD float slope() const { return slope_; }
  /// How far ahead the picture is sharp.
  float focus() const { return focus_; }
  bool orthographic() const { return orthographic_; }
  /// The width of one of size()'s pixels at that distance.
  LUCIDA_HD float pixel_width(float distance) const {
    return pitch_ * static_cast<float>(glm::max(jitter_.side, 1)) * (orthographic_ ? 1 : distance);
  }
  /// 0 in the middle of the picture, 1 at its edges, and infinite behind the camera.
  LUCIDA_HD float eccentricity(vec3 world) const {
    const vec3 at = locate(world);
    return at.z > 0 ? glm::max(fabsf(at.x / middle_.x - 1), fabsf(at.y / middle_.y - 1)) : kInfinity;
  }

  /// The same view with a pixel for each of the jitter's squares, for ray() alone. The last row and column
  /// may reach beyond the view.
  Lens jittered(const Jitter& jitter) const;
  /// The same view, with pixels that many times as wide.
  Lens thinned(int side) const;

  LUCIDA_HD Ray ray(u32 pixel, const Sampler& sampler) const {
    const ivec2 at = pixel_position(pixel, size_);
    const vec2 position =
        jitter_.side == 0 ? vec2(at) + sampler(Draw::kPixel) : vec2(jitter_.pixel_in(at)) + jitter_.within;
    const vec2 film = (position - centre_) * pitch_;
    vec3 start = orthographic_ ? vec3(film, 0) : vec3(0);
    vec3 direction = orthographic_ ? vec3(0, 0, 1) : vec3(film, 1);
    if (aperture_ > 0) {
      const vec3 offset(aperture_ * sample_disk(sampler(Draw::kLens)), 0);
      start += offset;
      direction -= offset / focus_;
    }
    return {eye_ + frame_.to_world(start), kInfinity, normalize(frame_.to_world(direction)), time(sampler)};
  }

  LUCIDA_HD float time(const Sampler& sampler) const {
    return shutter_ > 0 ? shutter_ * sampler(Draw::kTimeAndWavelength).x : 0;
  }

  /// From the middle of the lens through `position`, in pixels, as the shutter opens.
  LUCIDA_HD Ray pinhole_ray(vec2 position) const {
    const vec2 film = (position - centre_) * pitch_;
    if (orthographic_) return {eye_ + frame_.to_world({film, 0}), kInfinity, frame_.z, 0};
    return {eye_, kInfinity, normalize(frame_.to_world({film, 1})), 0};
  }

  /// The point `distance` along the ray from the middle of the lens through `position`, in pixels.
  LUCIDA_HD vec3 point(vec2 position, float distance) const {
    const vec2 film = (position - centre_) * pitch_;
    return eye_ + frame_.to_world(orthographic_ ? vec3(film, distance) : distance * normalize(vec3(film, 1)));
  }

  /// The position and, in z, the distance that point() takes to give `world`. z is not positive behind the
  /// lens.
  LUCIDA_HD vec3 locate(vec3 world) const {
    const vec3 local = frame_.to_local(world - eye_);
    if (orthographic_ || local.z <= 0) return {vec2(local) / pitch_ + centre_, local.z};
    return {vec2(local) / (local.z * pitch_) + centre_, length(local)};
  }

 private:
  /// Right, down and forward.
  Frame frame_{};
  vec3 eye_{};
  ivec2 size_{};
  /// Where the axis meets the picture, and the picture's middle, in pixels. Lens shift parts them.
  vec2 centre_{};
  vec2 middle_{};
  Jitter jitter_;
  /// A pixel's width: at unit distance, or everywhere if orthographic.
  float pitch_ = 0;
  float slope_ = 0;
  float aperture_ = 0;
  float focus_ = 1;
  float shutter_ = 0;
  bool orthographic_ = false;
};

}  // namespace lucida::kernels
