#include "app/viewer/editor/geometry/contour.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace lucida::viewer::edit {
namespace {

constexpr int kRowEnd = std::numeric_limits<int>::max();

/// The columns at which a row enters or leaves the inside, then kRowEnd.
void find_crossings(std::span<const NodeLayer::Run> row, const std::function<bool(u32)>& inside,
                    std::vector<int>& crossings) {
  crossings.clear();
  int x = 0;
  for (const NodeLayer::Run& run : row) {
    if ((run.node != kNone && inside(run.node)) != (crossings.size() % 2 == 1)) crossings.push_back(x);
    x = run.end;
  }
  if (crossings.size() % 2 == 1) crossings.push_back(x);
  crossings.push_back(kRowEnd);
}

/// The cells between two rows. Each has four pixels' centres for its corners.
void march(const std::vector<int>& above, const std::vector<int>& below, float y,
           std::vector<Segment>& segments) {
  vec2 last_right(0);
  for (std::size_t a = 0, b = 0; above[a] != kRowEnd || below[b] != kRowEnd;) {
    const int column = std::min(above[a], below[b]);
    const auto x = static_cast<float>(column);
    const bool left = a % 2 != b % 2;
    const bool top = above[a] == column;
    const bool bottom = below[b] == column;
    a += top ? 1 : 0;
    b += bottom ? 1 : 0;

    std::array<vec2, 4> cuts{};
    std::size_t count = 0;
    if (left) cuts[count++] = {x - 0.5F, y};
    if (top) cuts[count++] = {x, y - 0.5F};
    if (bottom) cuts[count++] = {x, y + 0.5F};
    if (a % 2 != b % 2) cuts[count++] = {x + 0.5F, y};
    if (left && last_right != cuts[0]) segments.push_back({last_right, cuts[0]});
    for (std::size_t i = 0; i < count; i += 2) segments.push_back({cuts[i], cuts[i + 1]});
    last_right = {x + 0.5F, y};
  }
}

}  // namespace

std::vector<Segment> contour(const NodeLayer& layer, const std::function<bool(u32)>& inside) {
  std::vector<Segment> segments;
  std::vector<int> above = {kRowEnd};
  std::vector<int> below;
  for (int y = 0; y <= layer.size().y; ++y) {
    find_crossings(y < layer.size().y ? layer.row(y) : std::span<const NodeLayer::Run>(), inside, below);
    march(above, below, static_cast<float>(y), segments);
    std::swap(above, below);
  }
  return segments;
}

}  // namespace lucida::viewer::edit
