// From a linear picture to the sRGB bytes of a screen or a PNG file: exposure, white balance, tone mapping
// and upscaling.
#pragma once

#include <memory>

#include "kernels/exec/buffer.h"
#include "kernels/post/plate.h"
#include "kernels/post/white_balance.h"

namespace lucida::kernels {

/// In the order of the view.tone_map parameter.
enum class ToneMap { kNeutral, kAgx, kAces, kLinear };

/// What becomes of a picture's w.
enum class Backdrop {
  /// It is ignored.
  kOpaque,
  // With the others it is alpha, by which the colours are premultiplied.
  kCheckerboard,
  kWhite,
  /// The bytes have straight alpha, as PNG files do.
  kClear
};

struct DisplaySettings {
  /// In stops.
  float exposure = 0;
  /// Adds the stops that bring the picture's typical luminance to middle grey.
  bool auto_exposure = false;
  ToneMap tone_map = ToneMap::kNeutral;
  /// The light that is to look white.
  float temperature = kNeutralTemperature;
  float tint = 0;
  Backdrop backdrop = Backdrop::kOpaque;
  /// If not null, it takes the place of any `backdrop` but kOpaque.
  std::shared_ptr<const Plate> plate;

  bool operator==(const DisplaySettings&) const = default;
};

/// Keeps its scratch memory between pictures, since freeing GPU memory waits for every stream.
class Resolver {
 public:
  /// Queues the kernel that fills `to`, filtered bilinearly if the sizes differ. Both
  /// pictures are in `device`'s memory, with rows from top to bottom.
  void resolve(const Device& device, View<const vec4> from, ivec2 from_size, const DisplaySettings& settings,
               View<Rgba8> to, ivec2 to_size);

 private:
  /// The factor for auto exposure. It stays on the device, so that nothing waits for it.
  View<const float> meter(const Device& device, View<const vec4> pixels, ivec2 size, bool transparent);
  /// Empty unless the plate is a picture.
  View<const vec4> fitted(const Device& device, const std::shared_ptr<const Plate>& plate, ivec2 size);

  std::shared_ptr<const Plate> plate_;
  ivec2 plate_size_{0};
  Buffer<vec4> plate_pixels_;
  Buffer<float> zones_;
  Buffer<vec2> readings_;
  Buffer<float> scale_;
};

}  // namespace lucida::kernels
