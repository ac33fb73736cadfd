// All that a picture kernel is given. It defines
//
//   __device__ float3 pixel(Pixel& p)
//
// which returns a linear colour. It may return a float4, whose w is kept for previous().
#pragma once

#include <lucida/rays.cuh>

class Pixel {
 public:
  /// From the top left.
  int x, y;
  int width, height;
  /// (0, 0) in the middle, with y up. The shorter side runs from -1 to 1. With @accumulate, it is a random
  /// point of the pixel.
  float2 position;
  /// Where the mouse was last dragged, in the same coordinates, and whether its button is down.
  float2 mouse;
  bool pressed;
  /// 60 frames make a second. Both stand still with @accumulate, and the samples count instead.
  int frame;
  float time;
  int sample;
  /// The diagonal of the open scene's box.
  float scene_size;

  /// From 0 up to 1. The numbers differ by pixel, frame, sample and seed.
  __device__ float random() {
    state_ = state_ * 747796405U + 2891336453U;
    return static_cast<float>(scrambled(state_) >> 8) * 0x1p-24F;
  }

  /// Of unit length, and as likely one way as any other.
  __device__ float3 random_direction() {
    const float z = 1 - 2 * random();
    const float angle = 6.2831853F * random();
    const float radius = sqrtf(1 - z * z);
    return {radius * cosf(angle), radius * sinf(angle), z};
  }

  /// A pixel of the last frame, wrapping round at the edges. All are zero before the first.
  __device__ float4 previous(int column, int row) const {
    return data_.previous[(row % height + height) % height * width + (column % width + width) % width];
  }

  /// Through `position`, from the viewer's camera.
  __device__ Ray camera_ray() const {
    const auto at = [this](const lucida_picture_data::Ramp& ramp) {
      return ramp.top_left + point_.x * ramp.per_column + point_.y * ramp.per_row;
    };
    return {at(data_.ray_origin), normalize(at(data_.ray_direction))};
  }

  /// The nearest surface of the open scene.
  __device__ Hit trace(Ray ray, float distance = 1e30F) const {
    return lucida_picture_data::search<false>(data_.scene, ray, distance);
  }

  /// Whether there is any. It is faster than trace().
  __device__ bool occluded(Ray ray, float distance = 1e30F) const {
    return lucida_picture_data::search<true>(data_.scene, ray, distance).found;
  }

  // The rest is for the kernel that Lucida wraps around pixel():
  //   Pixel p(frame);
  //   if (p.inside()) p.store(pixel(p));

  __device__ explicit Pixel(const lucida_picture_data::Frame& data)
      : x(static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x)),
        y(static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y)),
        width(data.width),
        height(data.height),
        mouse(data.mouse),
        pressed(data.pressed),
        frame(data.frame),
        time(static_cast<float>(data.frame) / lucida_picture_data::kFramesPerSecond),
        sample(data.sample),
        scene_size(data.scene.size),
        data_(data),
        index_(y * width + x),
        state_(scrambled(index_ + scrambled(frame + scrambled(sample + scrambled(data.seed))))) {
    point_ =
        float2{float(x), float(y)} + (data.accumulates ? float2{random(), random()} : float2{0.5F, 0.5F});
    position = float2{2 * point_.x - float(width), float(height) - 2 * point_.y} /
               fminf(float(width), float(height));
  }

  __device__ bool inside() const { return x < data_.width && y < data_.height; }

  __device__ void store(float4 value) const {
    if (data_.accumulates) {
      const float4 mean = data_.previous[index_];
      const bool finite = fabsf(value.x + value.y + value.z + value.w) < 1e38F;
      value = finite ? mix(mean, value, 1 / float(data_.sample + 1)) : mean;
    }
    data_.out[index_] = value;
  }
  __device__ void store(float3 color) const { store(float4{color.x, color.y, color.z, 1}); }

 private:
  /// The output function of O'Neill's PCG.
  static __device__ unsigned scrambled(unsigned word) {
    word = word * 747796405U + 2891336453U;
    word = (word >> ((word >> 28) + 4) ^ word) * 277803737U;
    return word >> 22 ^ word;
  }

  const lucida_picture_data::Frame& data_;
  int index_;
  unsigned state_;
  float2 point_;
};
