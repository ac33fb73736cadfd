#include <algorithm>

#include "app/viewer/diagrams/light2d_editor.h"
#include "kernels/lab/light2d/reference.h"

namespace lucida::viewer::shape_editor {

using namespace lab::light2d;
using lab::light2d::Form;

namespace {

constexpr ImU32 kSelected = IM_COL32(245, 176, 74, 255);
constexpr ImU32 kOutline = IM_COL32(255, 255, 255, 70);

/// Between the scene's coordinates and the screen's.
struct Frame {
  vec2 middle;
  float pixels_per_unit;

  ImVec2 to_screen(vec2 p) const {
    return {middle.x + p.x * pixels_per_unit, middle.y - p.y * pixels_per_unit};
  }
  vec2 to_scene(ImVec2 p) const { return vec2(p.x - middle.x, middle.y - p.y) / pixels_per_unit; }
  /// How near the mouse must come to a handle or a thin shape.
  float reach() const { return 0.5F * ImGui::GetFontSize() / pixels_per_unit; }
};

enum class Grip { kNone, kObject, kPart, kSize, kAngle };

struct Drag {
  Grip grip = Grip::kNone;
  vec2 from{0};
  /// As it was when the button went down.
  Scene before;
};

vec2 across(vec2 axis) { return {-axis.y, axis.x}; }

/// Half the box around a shape, in its own axes.
vec2 extent_of(const Shape& shape) {
  if (shape.form == Form::kCircle) return vec2(shape.size.x);
  return shape.form == Form::kCapsule ? shape.size + vec2(shape.size.y, 0) : shape.size;
}

/// Handles stand clear of the shape, so that a small one can still be picked up.
vec2 handle_of(const Shape& shape, Grip grip, float reach) {
  const vec2 extent = extent_of(shape) + reach;
  const vec2 local = grip == Grip::kSize ? extent : vec2(extent.x + 4 * reach, 0);
  return shape.position + local.x * axis_of(shape) + local.y * across(axis_of(shape));
}

void draw_outline(const Shape& shape, const Frame& frame, ImU32 color) {
  ImDrawList* list = ImGui::GetWindowDrawList();
  const std::vector<vec2> corners = corners_of(shape);
  const float radius = rounding_of(shape) * frame.pixels_per_unit;
  if (corners.size() == 1) return list->AddCircle(frame.to_screen(corners[0]), radius, color, 0, 1.5F);
  float start = (0.5F - shape.angle / 180) * kPi;
  for (const vec2 corner : corners) {
    list->PathArcTo(frame.to_screen(corner), radius, start, start + kPi);  // a point, if not rounded
    start += kPi;
  }
  list->PathStroke(color, ImDrawFlags_Closed, 1.5F);
}

void draw_selection(const Draft& draft, const Frame& frame) {
  const std::vector<Shape>& shapes = draft.scene().shapes;
  const auto [first, end] = draft.object_of(draft.selected);
  for (int i = first; i < end; ++i)
    draw_outline(shapes[i], frame, i == draft.selected ? kSelected : kOutline);
  const Shape& shape = shapes[draft.selected];
  const ImVec2 size = frame.to_screen(handle_of(shape, Grip::kSize, frame.reach()));
  const ImVec2 angle = frame.to_screen(handle_of(shape, Grip::kAngle, frame.reach()));
  const float r = 0.3F * ImGui::GetFontSize();
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->AddLine(frame.to_screen(shape.position), angle, kOutline);
  list->AddRectFilled({size.x - r, size.y - r}, {size.x + r, size.y + r}, kSelected);
  list->AddCircleFilled(angle, 1.1F * r, kSelected);
}

/// The first shape of the object at or near a point, or -1.
int object_near(const Reference& scene, vec2 point, float reach) {
  for (int i = 0; i <= 24; ++i) {
    const vec2 offset =
        reach * std::sqrt(i / 24.0F) * vec2(std::cos(2.4F * i), std::sin(2.4F * i));  // a spiral
    if (const int found = scene.first_shape_at(point + offset); found >= 0) return found;
  }
  return -1;
}

/// Selects what is under the mouse, and says what a drag from there does.
Grip take_hold(Draft& draft, vec2 mouse, float reach) {
  if (draft.selected >= 0) {
    for (const Grip grip : {Grip::kSize, Grip::kAngle}) {
      if (distance(mouse, handle_of(draft.scene().shapes[draft.selected], grip, reach)) < reach) return grip;
    }
    if (ImGui::GetIO().KeyShift) return Grip::kPart;
  }
  const int object = object_near(Reference(draft.scene()), mouse, reach);
  if (draft.selected < 0 || draft.object_of(draft.selected).first != object) draft.selected = object;
  return object < 0 ? Grip::kNone : Grip::kObject;
}

Scene dragged(const Draft& draft, const Drag& drag, vec2 mouse) {
  Scene scene = drag.before;
  Shape& shape = scene.shapes[draft.selected];
  const vec2 moved = mouse - drag.from;
  if (drag.grip == Grip::kAngle) {
    shape.angle = std::atan2(mouse.y - shape.position.y, mouse.x - shape.position.x) * 180 / kPi;
  } else if (drag.grip == Grip::kSize) {
    vec2 growth(dot(moved, axis_of(shape)), dot(moved, across(axis_of(shape))));
    if (shape.form == Form::kCircle) growth = vec2(growth.x + growth.y) / 2.0F;
    if (shape.form == Form::kCapsule) growth.x -= growth.y;
    shape.size = glm::clamp(shape.size + growth, kSizeRange.min, kSizeRange.max);
  } else {
    const auto [first, end] = drag.grip == Grip::kPart ? std::pair(draft.selected, draft.selected + 1)
                                                       : draft.object_of(draft.selected);
    for (int i = first; i < end; ++i) scene.shapes[i].position += moved;
  }
  return scene;
}

void offer_new_shape(Draft& draft, Params& params, const Frame& frame) {
  if (ImGui::IsWindowHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Right))
    ImGui::OpenPopup("add here");
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ImGui::GetFontSize() / 2, ImGui::GetFontSize() / 2});
  if (ImGui::BeginPopup("add here")) {
    draw_add_menu(draft, params, frame.to_scene(ImGui::GetMousePosOnOpeningCurrentPopup()));
    ImGui::EndPopup();
  }
  ImGui::PopStyleVar();
}

}  // namespace

void edit_on_picture(Draft& draft, Params& params, ImVec2 picture_min, ImVec2 picture_max) {
  const vec2 min(picture_min.x, picture_min.y);
  const vec2 max(picture_max.x, picture_max.y);
  const Frame frame{(min + max) / 2.0F, std::min(max.x - min.x, max.y - min.y) / 2};
  if (frame.pixels_per_unit < 1) return;
  const vec2 mouse = frame.to_scene(ImGui::GetMousePos());

  static Drag drag;
  if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    drag = {take_hold(draft, mouse, frame.reach()), mouse, draft.scene()};
  }
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || draft.selected < 0) drag.grip = Grip::kNone;
  if (drag.grip == Grip::kNone) {
    if (!ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(ImGuiKey_Delete, false))
      draft.remove_selected(params);
  } else if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2) && ImGui::IsMousePosValid()) {
    draft.commit(params, dragged(draft, drag, mouse));
  }
  offer_new_shape(draft, params, frame);

  ImGui::PushClipRect(picture_min, picture_max, true);
  if (draft.selected >= 0) draw_selection(draft, frame);
  ImGui::PopClipRect();
}

}  // namespace lucida::viewer::shape_editor
