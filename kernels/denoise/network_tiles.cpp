#include "kernels/denoise/network_tiles.h"

#include <algorithm>
#include <numeric>

namespace lucida::kernels::unet {
namespace {

/// A smaller tile would be nearly all overlap.
constexpr int kSmallestTile = 128;

ivec2 aligned(ivec2 size) { return ceil_div(size, ivec2(kAlignment)) * kAlignment; }

/// Works back from the output to the input.
PerTensor<Region> regions_for(const Region& output, ivec2 size) {
  PerTensor<Region> regions;
  regions.fill({aligned(size), ivec2(0)});
  regions.back() = output;
  const auto include = [&](int tensor, ivec2 begin, ivec2 end) {
    const int level = tensor == 0 ? 0 : kLayers[tensor - 1].level;
    Region& region = regions[tensor];
    region.begin = glm::min(region.begin, glm::max(begin, 0));
    region.end = glm::max(region.end, glm::min(end, aligned(size) >> level));
  };
  for (int i = kLayerCount - 1; i >= 0; --i) {
    const Layer& layer = kLayers[i];
    Region& made = regions[i + 1];
    if (layer.kind == Kind::kUpsampling) {
      made.begin &= ~1;  // so that a pixel's parity is the same in the picture and in a thread block
      include(i, made.begin / 2 - 1, made.end / 2 + 1);
    }
    const int scale = layer.kind == Kind::kPooling ? 2 : 1;
    include(layer.source, made.begin * scale - 1, made.end * scale + 1);
  }
  return regions;
}

/// The last layer that reads a tensor.
int last_reader(int tensor) {
  int last = tensor;
  for (int i = tensor; i < kLayerCount; ++i) last = kLayers[i].source == tensor ? i : last;
  return last;
}

/// First fit, largest first. Returns the memory that it takes.
std::size_t place_tensors(Tile& tile, const PerTensor<int>& planes) {
  const auto length = [&](int tensor) { return tile.regions[tensor].area() * planes[tensor]; };
  const auto end = [&](int tensor) { return tile.offsets[tensor] + length(tensor); };
  std::array<int, kLayerCount> order;
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), length);
  std::size_t total = 0;
  for (auto next = order.begin(); next != order.end(); ++next) {
    const int tensor = *next;
    const auto collides = [&](int other) {
      return other - 1 <= last_reader(tensor) && tensor - 1 <= last_reader(other) &&
             tile.offsets[other] < end(tensor) && tile.offsets[tensor] < end(other);
    };
    for (auto other = order.begin(); (other = std::find_if(order.begin(), next, collides)) != next;)
      tile.offsets[tensor] = end(*other);
    total = std::max(total, end(tensor));
  }
  return total;
}

Tiling tiles_of(ivec2 step, ivec2 size, const PerTensor<int>& planes) {
  Tiling tiling;
  for (ivec2 at(0); at.y < size.y; at.y += step.y) {
    for (at.x = 0; at.x < size.x; at.x += step.x) {
      Tile& tile = tiling.tiles.emplace_back(regions_for({at, glm::min(at + step, size)}, size));
      tiling.scratch = std::max(tiling.scratch, place_tensors(tile, planes));
    }
  }
  return tiling;
}

}  // namespace

Tiling plan_tiles(ivec2 size, const PerTensor<int>& planes, std::size_t max_bytes) {
  for (ivec2 count(1);;) {
    const ivec2 step = aligned(ceil_div(size, count));
    Tiling tiling = tiles_of(step, size, planes);
    if (tiling.scratch * sizeof(Channels) <= max_bytes || std::max(step.x, step.y) <= kSmallestTile)
      return tiling;
    ++count[step.x > step.y ? 0 : 1];
  }
}

}  // namespace lucida::kernels::unet
