#include "app/viewer/editor/glyphs.h"

#include <array>
#include <initializer_list>

#include "app/viewer/editor/painter.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer::edit {
namespace {

/// Points are in font heights from the centre.
struct Pen {
  using Points = std::initializer_list<vec2>;

  ImDrawList* canvas;
  ImVec2 centre;
  ImU32 color;

  ImVec2 at(vec2 point) const { return {centre.x + em(point.x), centre.y + em(point.y)}; }
  void trace(Points points) const {
    for (const vec2 point : points) canvas->PathLineTo(at(point));
  }
  void stroke(Points points, ImDrawFlags flags = 0) const {
    trace(points);
    canvas->PathStroke(color, flags, em(0.08F));
  }
  /// Clockwise.
  void fill(Points points) const {
    trace(points);
    canvas->PathFillConvex(color);
  }
  void box(vec2 lo, vec2 hi) const { canvas->AddRectFilled(at(lo), at(hi), color); }
  void disc(vec2 middle, float radius, float alpha = 1) const {
    canvas->AddCircleFilled(at(middle), em(radius), faded(color, alpha));
  }
};

void draw_eye(const Pen& pen, bool open) {
  pen.trace({{-0.5, 0}});
  pen.canvas->PathBezierQuadraticCurveTo(pen.at({0, 0.6}), pen.at({0.5, 0}), 8);
  if (open) pen.canvas->PathBezierQuadraticCurveTo(pen.at({0, -0.6}), pen.at({-0.5, 0}), 8);
  pen.stroke({});
  if (open) pen.disc({0, 0}, 0.15F);
}

}  // namespace

Glyph light_glyph(scene::Light::Kind kind) {
  using enum Glyph;
  return std::array{
      kPointLight, kSpotLight, kSunLight, kSoftLight, kRectangleLight, kDiscLight}[static_cast<std::size_t>(
      kind)];
}

void draw_glyph(Glyph glyph, ImVec2 centre, ImU32 color) {
  const Pen pen{ImGui::GetWindowDrawList(), centre, color};
  switch (glyph) {
    case Glyph::kModel:
      pen.stroke({{0, -0.42}, {0.38, -0.21}, {0.38, 0.21}, {0, 0.42}, {-0.38, 0.21}, {-0.38, -0.21}},
                 ImDrawFlags_Closed);
      pen.stroke({{-0.38, -0.21}, {0, 0}, {0.38, -0.21}});
      return pen.stroke({{0, 0}, {0, 0.42}});
    case Glyph::kGroup:
      pen.stroke({{-0.08, -0.36}, {-0.08, 0.08}, {0.36, 0.08}});
      return pen.stroke({{-0.08, 0.08}, {-0.36, 0.34}});
    case Glyph::kMesh:
      return pen.fill({{0, -0.33}, {0.36, 0.3}, {-0.36, 0.3}});
    case Glyph::kPart:
      return pen.stroke({{0, -0.27}, {0.3, 0.26}, {-0.3, 0.26}}, ImDrawFlags_Closed);
    case Glyph::kSphere:
      return pen.disc({0, 0}, 0.32F);
    case Glyph::kLabel:
      pen.stroke({{-0.42, 0}, {-0.16, -0.26}, {0.42, -0.26}, {0.42, 0.26}, {-0.16, 0.26}},
                 ImDrawFlags_Closed);
      return pen.disc({-0.12, 0}, 0.08F);
    case Glyph::kCamera:
      pen.box({-0.42, -0.24}, {0.14, 0.24});
      return pen.fill({{0.1, 0}, {0.44, -0.24}, {0.44, 0.24}});
    case Glyph::kPointLight:
      pen.disc({0, -0.12}, 0.32F);
      pen.box({-0.15, 0.1}, {0.15, 0.3});
      return pen.stroke({{-0.13, 0.42}, {0.13, 0.42}});
    case Glyph::kSpotLight:
      pen.fill({{-0.14, -0.45}, {0.14, -0.45}, {0.34, 0.05}, {-0.34, 0.05}});
      for (const float x : {-1.0F, 0.0F, 1.0F}) pen.stroke({{0.26F * x, 0.18}, {0.38F * x, 0.47}});
      return;
    case Glyph::kSunLight:
      pen.disc({0, 0}, 0.22F);
      for (int i = 0; i < 8; ++i) {
        const float angle = kPi / 4 * static_cast<float>(i);
        const vec2 outwards(std::cos(angle), std::sin(angle));
        pen.stroke({0.34F * outwards, 0.54F * outwards});
      }
      return;
    case Glyph::kSoftLight:
      pen.disc({0, 0}, 0.5F, 0.35F);
      return pen.disc({0, 0}, 0.3F);
    case Glyph::kRectangleLight:
      return pen.fill({{-0.36, -0.26}, {0.36, -0.42}, {0.36, 0.42}, {-0.36, 0.26}});
    case Glyph::kDiscLight:
      return pen.disc({0, 0}, 0.42F);
    case Glyph::kEyeOpen:
    case Glyph::kEyeShut:
      return draw_eye(pen, glyph == Glyph::kEyeOpen);
    case Glyph::kCollapsed:
      return pen.stroke({{-0.12, -0.24}, {0.12, 0}, {-0.12, 0.24}});
    case Glyph::kExpanded:
      return pen.stroke({{-0.24, -0.12}, {0, 0.12}, {0.24, -0.12}});
    case Glyph::kPlay:
      return pen.fill({{-0.26, -0.38}, {0.38, 0}, {-0.26, 0.38}});
    case Glyph::kPause:
      pen.box({-0.3, -0.34}, {-0.08, 0.34});
      return pen.box({0.08, -0.34}, {0.3, 0.34});
  }
}

}  // namespace lucida::viewer::edit
