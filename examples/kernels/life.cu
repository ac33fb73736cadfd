// Conway's Game of Life. A cell's state is the w of its pixels in the last frame.
// Drag on the picture to scatter new cells.
//
// @task picture
#include <lucida/picture.cuh>

const float density = 0.3F;  // @slider 0 1
const float glow = 0.9F;     // @slider 0 0.99
constexpr int kCell = 4;     // pixels a side

// The state of the cell that is so many cells from this pixel's.
__device__ int alive(const Pixel& p, int right, int down) {
  const int columns = (p.width + kCell - 1) / kCell;
  const int rows = (p.height + kCell - 1) / kCell;
  const int column = (p.x / kCell + right + columns) % columns;
  const int row = (p.y / kCell + down + rows) % rows;
  return p.previous(column * kCell, row * kCell).w > 0 ? 1 : 0;
}

__device__ float4 pixel(Pixel& p) {
  if (p.frame == 0) return {0, 0, 0, p.random() < density ? 1.0F : 0.0F};

  int neighbours = -alive(p, 0, 0);
  for (int down = -1; down <= 1; ++down) {
    for (int right = -1; right <= 1; ++right) neighbours += alive(p, right, down);
  }
  const bool lives = neighbours == 3 || (neighbours == 2 && alive(p, 0, 0) == 1);
  const bool scattered = p.pressed && length(p.position - p.mouse) < 0.08F && p.random() < density;

  const float3 fading = glow * float3{0.6F, 0.85F, 1} * xyz(p.previous(p.x, p.y));
  const float3 color = lives ? float3{1, 0.6F, 0.25F} : fading;
  return {color.x, color.y, color.z, lives || scattered ? 1.0F : 0.0F};
}
