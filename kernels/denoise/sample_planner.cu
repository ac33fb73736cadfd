#include <algorithm>
#include <bit>

#include "kernels/core/atomics.h"
#include "kernels/core/sampling.h"
#include "kernels/denoise/sample_planner.h"
#include "kernels/exec/launch.cuh"
#include "kernels/film/film.h"

namespace lucida::kernels {
namespace {

constexpr int kMeteredPoints = 1024;

struct MeterPicture {
  EarlierPicture earlier;
  SamplePlanner::Tally* tally;

  LUCIDA_HD void operator()(std::size_t i) const {
    const vec2 position = lattice_point(static_cast<int>(i), kMeteredPoints) * vec2(earlier.grid.size);
    atomic_add(tally->brightness,
               average(vec3(earlier.colors[earlier.grid.index(ivec2(position))])) / kMeteredPoints);
  }
};

/// About the squared relative error that a pixel would have without more samples.
struct MeasureNeed {
  /// In a pixel that has no history, and in a smooth reflection that has slid by its own blur.
  static constexpr float kUnseenError = 0.1F;
  static constexpr float kSlidingError = 0.1F;
  /// How much worse an edge is if it may be a reflected one.
  static constexpr float kSlidingEdge = 4;

  GBuffer gbuffer;
  PixelGrid grid;
  EarlierPicture earlier;
  const SamplePlanner::Tally* tally;
  float* needs;

  LUCIDA_HD void operator()(std::size_t n) const {
    const ivec2 pixel = pixel_position(n, grid.size);
    const MotionVector motion = gbuffer.motion[grid.index(pixel)];
    const SurfaceSample surface = gbuffer.surfaces[grid.index(pixel)];
    const vec2 position = earlier.grid.position_of(grid, vec2(pixel) + 0.5F + motion.offset);
    const ivec2 was(glm::clamp(position, vec2(0), vec2(earlier.grid.size)));
    const auto at = [&](int x, int y) { return vec3(earlier.colors[earlier.grid.index(was + ivec2(x, y))]); };
    const vec3 centre = at(0, 0);
    // Errors in what is far darker than the picture do not show.
    const float floor = 2 * sqr(tally->brightness) + 1e-30F;
    const auto contrast = [&](vec3 other) {
      const vec3 darker = glm::min(centre, other);
      return average((other - centre) * (other - centre) / (darker * darker + floor));
    };
    const float edge = contrast(at(1, 0)) + contrast(at(-1, 0)) + contrast(at(0, 1)) + contrast(at(0, -1));
    const float visible = average(centre * centre / (centre * centre + floor));
    const float sliding = glm::min(surface.slide, 1.0F);
    const bool unseen =
        motion.depth > 0 && earlier.samples_at(position, motion.previous_depth, surface.slope) == 0;
    needs[n] =
        edge * (1 + kSlidingEdge * sliding) + visible * (unseen ? kUnseenError : kSlidingError * sliding);
  }
};

struct RankTile {
  const float* needs;
  u8* levels;
  SamplePlanner::Tally* tally;

  LUCIDA_HD void operator()(std::size_t tile) const {
    float need = 0;
    for (u32 i = 0; i < kTilePixels; ++i) need += needs[tile * kTilePixels + i];
    // Eight levels to each factor of two, the neediest first.
    const u32 level = (float_bits(0x1p15F) - float_bits(fminf(fmaxf(need, 0x1p-16F), 0x1p15F))) >> 20;
    levels[tile] = level;
    atomic_add(tally->tiles[level], 1);
  }
};

struct StartLevels {
  SamplePlanner::Tally* tally;

  LUCIDA_HD void operator()(std::size_t /*index*/) const {
    u32 start = 0;
    for (u32& entry : tally->tiles) {
      const u32 count = entry;
      entry = start;
      start += count;
    }
  }
};

/// The tiles that are not chosen keep roughly their order, in which their rays are more coherent.
struct ListTile {
  const u8* levels;
  u32 whole_tiles;
  u32 chosen;
  SamplePlanner::Tally* tally;
  u32* tiles;

  LUCIDA_HD void operator()(std::size_t tile) const {
    auto place = static_cast<u32>(tile);
    if (tile < whole_tiles) {
      place = atomic_add(tally->tiles[levels[tile]], 1);
      if (place >= chosen) place = chosen + atomic_add(tally->others, 1);
    }
    tiles[place] = tile;
  }
};

}  // namespace

SampleMap SamplePlanner::run(const Device& device, const GBuffer& gbuffer, const EarlierPicture& earlier,
                             float extra_paths) {
  // A room needs more samples in about a sixteenth of its tiles. Beyond that, they are best given more still.
  const u32 samples = std::bit_floor(static_cast<u32>(std::clamp(20 * extra_paths, 4.0F, 16.0F)));
  const auto pixels = static_cast<u32>(pixel_count(gbuffer.size));
  const u32 whole = pixels / kTilePixels;
  const float share = std::clamp(extra_paths / static_cast<float>(samples - 1), 0.0F, 0.5F);
  const auto chosen = static_cast<u32>(share * static_cast<float>(whole));
  if (chosen == 0 || earlier.grid.size.x == 0) return {};

  tally_.reserve(device, 1);
  needs_.reserve(device, pixels);
  levels_.reserve(device, whole);
  tiles_.reserve(device, whole + 1);
  tally_.zero();
  launch(device, kMeteredPoints, MeterPicture{earlier, tally_.data()});
  launch(device, pixels, MeasureNeed{gbuffer, {gbuffer.size, 1}, earlier, tally_.data(), needs_.data()});
  // A counting sort.
  launch(device, whole, RankTile{needs_.data(), levels_.data(), tally_.data()});
  launch(device, 1, StartLevels{tally_.data()});
  launch(device, whole + 1, ListTile{levels_.data(), whole, chosen, tally_.data(), tiles_.data()});
  return {tiles_.data(), chosen, samples};
}

}  // namespace lucida::kernels
