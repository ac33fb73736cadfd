#include "app/viewer/editor/painter.h"

#include <algorithm>
#include <utility>

#include "app/scene/pose.h"
#include "app/viewer/widgets/fonts.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer::edit {
namespace {

constexpr ImU32 kOutlineRimColor = IM_COL32(40, 24, 0, 70);

ImU32 lightened(ImU32 color) {
  const ImVec4 c = ImGui::ColorConvertU32ToFloat4(color);
  return ImGui::ColorConvertFloat4ToU32({0.45F + 0.55F * c.x, 0.45F + 0.55F * c.y, 0.45F + 0.55F * c.z, c.w});
}

ImU32 rim_of(ImU32 color) { return faded(kRimColor, ImGui::ColorConvertU32ToFloat4(color).w); }

}  // namespace

ImU32 faded(ImU32 color, float alpha) {
  ImVec4 c = ImGui::ColorConvertU32ToFloat4(color);
  c.w *= alpha;
  return ImGui::ColorConvertFloat4ToU32(c);
}

ImU32 axis_color(int axis) {
  constexpr std::array<ImU32, 3> kColors = {IM_COL32(244, 78, 90, 255), IM_COL32(132, 214, 62, 255),
                                            IM_COL32(70, 146, 255, 255)};
  return axis < 0 ? kPlainColor : kColors[axis];
}

ImVec2 Painter::on_screen(dvec2 point) const {
  return {corner_.x + static_cast<float>(point.x), corner_.y + static_cast<float>(point.y)};
}

void Painter::line(std::span<const dvec2> points, ImU32 color, float width) const {
  for (const bool rim : {true, false}) {
    for (const dvec2 point : points) canvas_->PathLineTo(on_screen(point));
    canvas_->PathStroke(rim ? rim_of(color) : color, 0, em(width + (rim ? 0.12F : 0)));
  }
}

void Painter::line(const Projection& view, dvec3 from, dvec3 to, ImU32 color, float width) const {
  if (const auto ends = view.project(from, to)) line(*ends, color, width);
}

void Painter::arc(const Projection& view, dvec3 centre, dvec3 axis, dvec3 spoke, double degrees,
                  ImU32 color) const {
  constexpr int kSteps = 64;
  std::vector<dvec2> points;
  for (int step = 0; step <= kSteps; ++step) {
    const std::optional<dvec2> point =
        view.project(centre + scene::rotation_about(axis, degrees * step / kSteps) * spoke);
    if (point) {
      points.push_back(*point);
    } else {
      line(std::exchange(points, {}), color);
    }
  }
  line(points, color);
}

void Painter::ring(dvec2 centre, float radius, ImU32 color) const {
  canvas_->AddCircle(on_screen(centre), em(radius), rim_of(color), 0, em(0.24F));
  canvas_->AddCircle(on_screen(centre), em(radius), color, 0, em(0.12F));
}

void Painter::disc(dvec2 centre, float radius, ImU32 color) const {
  canvas_->AddCircleFilled(on_screen(centre), em(radius + 0.07F), rim_of(color));
  canvas_->AddCircleFilled(on_screen(centre), em(radius), color);
}

void Painter::polygon(std::span<const dvec2> points, ImU32 color) const {
  // ImGui smooths the edges only of what goes clockwise.
  const dvec2 a = points[1] - points[0];
  const dvec2 b = points[2] - points[0];
  std::vector<ImVec2> corners;
  for (const dvec2 point : points) corners.push_back(on_screen(point));
  if (a.x * b.y < a.y * b.x) std::ranges::reverse(corners);
  const auto count = static_cast<int>(corners.size());
  canvas_->AddPolyline(corners.data(), count, rim_of(color), ImDrawFlags_Closed, em(0.14F));
  canvas_->AddConvexPolyFilled(corners.data(), count, color);
}

void Painter::label(dvec2 at, std::string_view words) const {
  want_glyphs(words);
  const char* end = words.data() + words.size();
  const ImVec2 size = ImGui::CalcTextSize(words.data(), end);
  const ImVec2 pad(em(0.45F), em(0.25F));
  const ImVec2 limit = canvas_->GetClipRectMax();
  const ImVec2 start(std::floor(std::min(on_screen(at).x, limit.x - size.x - 2 * pad.x)),
                     std::floor(std::min(on_screen(at).y, limit.y - size.y - 2 * pad.y)));
  canvas_->AddRectFilled({start.x - pad.x, start.y - pad.y},
                         {start.x + size.x + pad.x, start.y + size.y + pad.y},
                         ImGui::GetColorU32(ImGuiCol_PopupBg, 0.92F), em(0.3F));
  canvas_->AddText(start, ImGui::GetColorU32(ImGuiCol_Text), words.data(), end);
}

void Painter::handle(const Handle& handle, bool lit) const {
  using enum Handle::Kind;
  const ImU32 color = lit ? lightened(axis_color(handle.axis)) : axis_color(handle.axis);
  const float width = lit ? 0.24F : 0.16F;
  const std::vector<dvec2>& points = handle.points;
  const dvec2 tip = points.back();
  const dvec2 along =
      static_cast<double>(em(1)) * (tip == points.front() ? dvec2(1, 0) : normalize(tip - points.front()));
  const dvec2 across(-along.y, along.x);
  const auto square = [&](double half) {
    polygon(std::array{tip - half * (along + across), tip + half * (along - across),
                       tip + half * (along + across), tip - half * (along - across)},
            color);
  };
  switch (handle.kind) {
    case kArrow:
      line(std::array{points.front(), tip - 0.5 * along}, color, width);
      return polygon(std::array{tip + 0.35 * along, tip - 0.65 * along + 0.36 * across,
                                tip - 0.65 * along - 0.36 * across},
                     color);
    case kPlane:
      polygon(points, faded(color, lit ? 0.85F : 0.45F));
      for (const dvec2 point : points) canvas_->PathLineTo(on_screen(point));
      return canvas_->PathStroke(color, ImDrawFlags_Closed, em(0.08F));
    case kFree:
      ring(tip, 0.6F, color);
      if (lit) disc(tip, 0.6F, faded(color, 0.4F));
      return;
    case kRing:
      return line(points, color, handle.axis < 0 ? width - 0.07F : width);
    case kStretch:
      line(points, color, width);
      return square(0.3);
    case kGrow:
      return square(lit ? 0.5 : 0.42);
  }
}

void Painter::guide(const Projection& view, const Drag& drag) const {
  const Handle& handle = drag.handle();
  const ImU32 color = axis_color(handle.axis);
  const dvec3 centre = drag.centre();
  const std::optional<dvec2> middle = view.project(centre);
  if (!middle) return;
  if (handle.kind == Handle::Kind::kArrow || handle.kind == Handle::Kind::kStretch) {
    const dvec3 far = 4 * view.size().x * view.pixel_size(view.depth(centre)) * handle.direction;
    line(view, centre - far, centre + far, faded(color, 0.6F), 0.07F);
  }
  if (drag.offset() != dvec3(0)) disc(*middle, 0.2F, faded(color, 0.8F));
  if (handle.kind != Handle::Kind::kRing) return;

  constexpr int kSteps = 48;
  const double degrees = std::fmod(drag.degrees(), 360);
  const auto rim = [&](int step) {
    return centre + scene::rotation_about(handle.direction, degrees * step / kSteps) * drag.spoke();
  };
  // Smoothed edges would show between the slices.
  const ImDrawListFlags flags =
      std::exchange(canvas_->Flags, canvas_->Flags & ~ImDrawListFlags_AntiAliasedFill);
  for (int step = 0; step < kSteps; ++step) {
    if (const auto ends = view.project(rim(step), rim(step + 1))) {
      canvas_->AddTriangleFilled(on_screen(*middle), on_screen((*ends)[0]), on_screen((*ends)[1]),
                                 faded(color, 0.35F));
    }
  }
  canvas_->Flags = flags;
  arc(view, centre, handle.direction, drag.spoke(), 360, color);
  line(view, centre, rim(0), faded(color, 0.7F));
  line(view, centre, rim(kSteps), lightened(color));
}

void Painter::brackets(const Projection& view, const Bounds& box, ImU32 color) const {
  const auto corner = [&](int i) { return dvec3(mix(box.lo, box.hi, glm::bvec3(i & 1, i & 2, i & 4))); };
  for (int i = 0; i < 8; ++i) {
    for (const int edge : {1, 2, 4}) line(view, corner(i), mix(corner(i), corner(i ^ edge), 0.2), color);
  }
}

void Painter::outline(std::span<const Segment> segments, vec2 scale, vec2 size) const {
  const float half_width = std::max(std::round(em(0.13F)), 2.0F) / 2;
  const vec2 margin = glm::min(vec2(half_width), size / 2.0F);
  const ImVec2 white = ImGui::GetFontTexUvWhitePixel();
  // Opaque quads that overlap at their ends join up, whatever their order.
  for (const auto& [color, half] :
       {std::pair(kOutlineRimColor, half_width + 0.7F), {kSelectedColor, half_width}}) {
    for (const Segment& segment : segments) {
      const vec2 from = clamp(segment[0] * scale, margin, size - margin);
      const vec2 to = clamp(segment[1] * scale, margin, size - margin);
      if (from == to) continue;
      const vec2 along = half * normalize(to - from);
      const vec2 across(-along.y, along.x);
      const vec2 start = from - 0.5F * along;
      const vec2 end = to + 0.5F * along;
      canvas_->PrimReserve(6, 4);
      canvas_->PrimQuadUV(on_screen(start - across), on_screen(end - across), on_screen(end + across),
                          on_screen(start + across), white, white, white, white, color);
    }
  }
}

}  // namespace lucida::viewer::edit
