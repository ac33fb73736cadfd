// Draws the editor's handles and outlines. Lines have a dark rim, so that they show on any picture.
#pragma once

#include <span>
#include <string_view>

#include <imgui.h>

#include "app/viewer/editor/geometry/contour.h"
#include "app/viewer/editor/geometry/handles.h"
#include "kernels/core/bounds.h"

namespace lucida::viewer::edit {

constexpr ImU32 kSelectedColor = IM_COL32(255, 170, 56, 255);
constexpr ImU32 kPlainColor = IM_COL32(240, 242, 246, 255);
constexpr ImU32 kRimColor = IM_COL32(0, 0, 0, 120);

ImU32 faded(ImU32 color, float alpha);
/// Red, green and blue for X, Y and Z.
ImU32 axis_color(int axis);

/// Points are in pixels from `corner`, and widths in font heights.
class Painter {
 public:
  explicit Painter(ImVec2 corner, ImDrawList* canvas = ImGui::GetWindowDrawList())
      : canvas_(canvas), corner_(corner) {}

  ImVec2 on_screen(dvec2 point) const;

  void line(std::span<const dvec2> points, ImU32 color, float width = 0.1F) const;
  void line(const Projection& view, dvec3 from, dvec3 to, ImU32 color, float width = 0.1F) const;
  /// `spoke` runs from the centre to where the arc starts.
  void arc(const Projection& view, dvec3 centre, dvec3 axis, dvec3 spoke, double degrees, ImU32 color) const;
  void ring(dvec2 centre, float radius, ImU32 color) const;
  void disc(dvec2 centre, float radius, ImU32 color) const;
  /// Light text on a dark plate, which is kept inside the window.
  void label(dvec2 at, std::string_view words) const;

  void handle(const Handle& handle, bool lit) const;
  /// The guide line or the swept angle of a drag under way.
  void guide(const Projection& view, const Drag& drag) const;
  /// The corners of a box.
  void brackets(const Projection& view, const Bounds& box, ImU32 color) const;
  /// Each point is multiplied by `scale`, and kept inside a picture of this size.
  void outline(std::span<const Segment> segments, vec2 scale, vec2 size) const;

 private:
  void polygon(std::span<const dvec2> points, ImU32 color) const;

  ImDrawList* canvas_;
  ImVec2 corner_;
};

}  // namespace lucida::viewer::edit
