// When a render learns its light field, and from which paths. That depends only on the picture's size and the
// samples' numbers, so batch sizes, sample ranges and resuming do not change which paths are traced.
#pragma once

#include "kernels/camera/lens.h"
#include "kernels/guiding/field_builder.h"

namespace lucida {

/// A lesson is a run of samples that ends at a power of two. The field is made anew after each, from its
/// trails alone. Sample numbers here include the settings' first_sample.
class Training {
 public:
  /// No lesson ends after `sample_limit`.
  void start(const Device& device, const Lens& lens, u32 sample_limit);

  /// The next lesson's samples are [lesson_start(), lesson_end()). Both are kNone after the last.
  u32 lesson_start() const { return end_ == kNone ? kNone : trails_.first_sample; }
  u32 lesson_end() const { return end_; }
  /// Where that lesson's paths go, for batches whose sample 0 is `first_sample`.
  Trails trails(u32 first_sample);
  /// Call once they have all been traced.
  LightField finish_lesson();

 private:
  void plan_lesson(u32 end);

  Device device_;
  u32 pixels_ = 0;
  u32 sample_limit_ = 0;
  u32 end_ = kNone;
  int lessons_ = 0;
  vec3 eye_{0};
  /// In radians, up to 1: a narrow view needs finer cells.
  float view_angle_ = 0;
  Trails trails_;
  Buffer<TrailStep> steps_;
  Buffer<float> totals_;
  FieldBuilder builder_;
};

}  // namespace lucida
