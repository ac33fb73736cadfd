#include "app/viewer/editor/geometry/silhouette.h"

#include <algorithm>
#include <cstring>
#include <numbers>

namespace lucida::edit {
namespace {

/// The first pixel whose centre is at or after `x`.
int first_pixel(double x, int count) {
  return x <= 0 ? 0 : x < count ? static_cast<int>(std::ceil(x - 0.5)) : count;
}

std::span<const Run> runs_of_row(std::span<const Run> runs, int row) {
  return std::ranges::equal_range(runs, row, {}, &Run::row);
}

}  // namespace

Silhouette::Silhouette(const Projection& view)
    : view_(view), size_(view.size()), covered_(pixel_count(size_)) {}

void Silhouette::fill(dvec2 a, dvec2 b, dvec2 c) {
  if (b.y < a.y) std::swap(a, b);
  if (c.y < b.y) std::swap(b, c);
  if (b.y < a.y) std::swap(a, b);
  for (int row = first_pixel(a.y, size_.y), last = first_pixel(c.y, size_.y); row < last; ++row) {
    const double y = row + 0.5;
    const auto crossing = [y](const dvec2& p, const dvec2& q) {
      return p.x + (q.x - p.x) * (y - p.y) / (q.y - p.y);
    };
    const int one = first_pixel(crossing(a, c), size_.x);
    const int other = first_pixel(y < b.y ? crossing(a, b) : crossing(b, c), size_.x);
    std::memset(covered_.data() + static_cast<std::size_t>(row) * size_.x + std::min(one, other), 1,
                std::abs(one - other));
  }
}

void Silhouette::add_clipped(std::array<dvec3, 3> corners) {
  std::array<dvec2, 4> kept{};
  std::size_t count = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const dvec3 a = corners[i];
    const dvec3 b = corners[(i + 1) % 3];
    if (a.z >= view_.nearest()) kept[count++] = view_.to_pixel(a);
    if ((a.z >= view_.nearest()) != (b.z >= view_.nearest())) {
      kept[count++] = view_.to_pixel(mix(a, b, (view_.nearest() - a.z) / (b.z - a.z)));
    }
  }
  for (std::size_t i = 2; i < count; ++i) fill(kept[0], kept[i - 1], kept[i]);
}

void Silhouette::add(const Mesh& mesh, const glm::dmat4& transform) {
  const dvec3 origin = view_.to_view(transform[3]);
  glm::dmat3 to_view;
  for (int axis = 0; axis < 3; ++axis) {
    const dvec3 column = transform[axis];
    to_view[axis] = {dot(column, view_.right()), -dot(column, view_.up()), dot(column, view_.forward())};
  }
  const auto in_view = [&](u32 vertex) { return origin + to_view * dvec3(mesh.positions[vertex]); };

  // Not a number for a vertex that is too near.
  std::vector<vec2> pixels(mesh.positions.size(), vec2(std::numeric_limits<float>::quiet_NaN()));
  for (u32 i = 0; i < pixels.size(); ++i) {
    const dvec3 point = in_view(i);
    if (point.z < view_.nearest()) continue;
    const vec2 p = pixels[i] = view_.to_pixel(point);
    if (p.x >= 0 && p.y >= 0 && p.x < size_.x && p.y < size_.y) {
      covered_[static_cast<std::size_t>(p.y) * size_.x + static_cast<std::size_t>(p.x)] = 1;
    }
  }
  for (const uvec3 t : mesh.triangles) {
    if (std::isnan(pixels[t.x].x + pixels[t.y].x + pixels[t.z].x)) {
      add_clipped({in_view(t.x), in_view(t.y), in_view(t.z)});
    } else {
      fill(pixels[t.x], pixels[t.y], pixels[t.z]);
    }
  }
}

void Silhouette::add_sphere(dvec3 centre, double radius) {
  // The rays that touch a sphere do so in a circle, a little smaller and nearer than its equator.
  const dvec3 sight = view_.sight(centre);
  const double sine = view_.orthographic() ? 0 : radius / length(view_.to_view(centre));
  if (sine >= 1) return void(std::ranges::fill(covered_, 1));
  const dvec3 middle = centre - radius * sine * sight;
  const std::array<dvec3, 2> across = perpendiculars(sight);
  constexpr int kSteps = 128;
  const auto rim = [&](int step) {
    const double angle = 2 * std::numbers::pi * (step % kSteps) / kSteps;
    return view_.to_view(middle + radius * std::sqrt(1 - sine * sine) *
                                      (std::cos(angle) * across[0] + std::sin(angle) * across[1]));
  };
  for (int step = 0; step < kSteps; ++step) add_clipped({view_.to_view(middle), rim(step), rim(step + 1)});
}

std::vector<Run> Silhouette::runs(int margin) const {
  std::vector<Run> found;
  const int right = size_.x - margin;
  for (int row = margin; row < size_.y - margin; ++row) {
    const u8* pixels = covered_.data() + static_cast<std::size_t>(row) * size_.x;
    const auto next = [&](int from, u8 value) {
      const void* at = from < right ? std::memchr(pixels + from, value, right - from) : nullptr;
      return at == nullptr ? right : static_cast<int>(static_cast<const u8*>(at) - pixels);
    };
    for (int begin = next(margin, 1); begin < right; begin = next(found.back().end, 1)) {
      found.push_back({row, begin, next(begin, 0)});
    }
  }
  return found;
}

std::vector<Run> border(std::span<const Run> runs, int width) {
  std::vector<Run> found;
  if (runs.empty()) return found;
  std::vector<Run> near;
  for (int row = runs.front().row - width; row <= runs.back().row + width; ++row) {
    near.clear();
    for (int rise = -width; rise <= width; ++rise) {
      const auto spread = static_cast<int>(std::sqrt(width * (width + 1) - rise * rise));
      for (const Run& run : runs_of_row(runs, row + rise))
        near.push_back({row, run.begin - spread, run.end + spread});
    }
    std::ranges::sort(near, {}, &Run::begin);

    const std::span<const Run> own = runs_of_row(runs, row);
    auto inside = own.begin();
    for (std::size_t i = 0; i < near.size();) {
      Run joined = near[i];
      for (; i < near.size() && near[i].begin <= joined.end; ++i)
        joined.end = std::max(joined.end, near[i].end);
      for (; inside != own.end() && inside->begin < joined.end; ++inside) {
        found.push_back({row, joined.begin, inside->begin});
        joined.begin = inside->end;
      }
      found.push_back(joined);
    }
  }
  return found;
}

}  // namespace lucida::edit
