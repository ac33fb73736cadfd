#include "app/viewer/editor/overlay.h"

#include <utility>

#include "app/project/lights.h"
#include "app/project/pose.h"
#include "app/viewer/editor/light_icons.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::edit {
namespace {

/// In font heights: the length of a handle, and how near to one is on it.
constexpr float kHandleSize = 6;
constexpr float kReach = 0.6F;
constexpr double kFocusMarkSeconds = 0.7;

dvec3 selection_centre(Stage& stage) {
  if (stage.selection().is_light()) return stage.lights()[stage.selection().index].position;
  return glm::dmat4(stage.selected_transform()) * glm::dvec4(stage.selected_pivot(), 1);
}

std::optional<dvec2> aim_handle(Stage& stage, const Projection& view) {
  const std::optional<dvec3> aim = stage.selected_aim();
  return aim ? view.project(*aim) : std::nullopt;
}

bool has_slipped() {
  return ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] >=
         sqr(ImGui::GetIO().MouseDragThreshold);
}

Pose dragged(Pose pose, const Drag& drag) {
  const Handle& handle = drag.handle();
  pose.move += drag.offset();
  if (drag.degrees() != 0) {
    pose.rotate =
        rotation_angles(rotation_about(handle.direction, drag.degrees()) * rotation_matrix(pose.rotate));
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (handle.axis < 0 || handle.axis == axis) pose.scale[axis] *= static_cast<float>(drag.factor());
  }
  return pose;
}

Light dragged(Light light, const Drag& drag, dvec3 aim) {
  const auto factor = static_cast<float>(drag.factor());
  light.position += drag.offset();
  if (light.kind == Light::Kind::kSun && drag.offset() != dvec3(0))
    light.direction = normalize(aim - dvec3(light.position));
  if (drag.degrees() != 0)
    light.direction = rotation_about(drag.handle().direction, drag.degrees()) * dvec3(direction_of(light));
  if (light.kind == Light::Kind::kSoft) light.radius *= factor;
  if (light.kind == Light::Kind::kSpot) {
    light.inner_angle *= factor;
    light.outer_angle *= factor;
  }
  return light;
}

std::string readout(const Drag& drag) {
  using enum Handle::Kind;
  const Handle& handle = drag.handle();
  const std::string axis = handle.axis < 0 ? "" : formatted("{}  ", "XYZ"[handle.axis]);
  const dvec3 offset = drag.offset() + 0.0;
  if (handle.kind == kArrow) return formatted("{}{:+.3g}", axis, offset[handle.axis]);
  if (handle.kind == kRing) return formatted("{}{:+.1f}°", axis, drag.degrees() + 0.0);
  if (handle.kind == kStretch || handle.kind == kGrow) return formatted("{}×{:.2f}", axis, drag.factor());
  return formatted("{:+.3g}  {:+.3g}  {:+.3g}", offset.x, offset.y, offset.z);
}

void set_pose(Stage& stage, u32 object, const Pose& pose) {
  ObjectEdit edit = stage.edited().object(object);
  if (std::exchange(edit.pose, pose) != pose)
    stage.change([&](EditedScene& scene) { scene.set_object(object, edit); });
}

void set_light(Stage& stage, u32 index, const Light& light) {
  if (stage.lights()[index] != light)
    stage.change([&](EditedScene& scene) { scene.set_light(index, light); });
}

}  // namespace

void Overlay::set_tool(Tool tool) {
  focusing_ = tool == Tool::kFocus && !focusing_;
  if (tool != Tool::kFocus) tool_ = tool;
}

bool Overlay::animating() const {
  return highlight_.busy() || ImGui::GetTime() < focus_time_ + kFocusMarkSeconds;
}

bool Overlay::escape(Stage& stage) {
  if (grab_) {
    if (!std::exchange(grab_->cancelled, true) && grab_->thing.same_thing(stage.selection())) {
      const u32 index = grab_->thing.index;
      grab_->thing.is_object() ? set_pose(stage, index, grab_->pose) : set_light(stage, index, grab_->light);
    }
    return true;
  }
  if (std::exchange(focusing_, false)) return true;
  const bool selected = stage.selection() != Selection{};
  stage.select({});
  return selected;
}

bool Overlay::draw_toolbar(Stage& stage, ImVec2 corner) {
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  const float pad = em(0.25F);
  canvas->ChannelsSplit(2);
  canvas->ChannelsSetCurrent(1);
  ImGui::SetCursorScreenPos({std::floor(corner.x + em(0.85F)), std::floor(corner.y + em(0.85F))});
  ImGui::BeginGroup();
  const auto button = [pad](const char* label, bool chosen, const char* help) {
    ImGui::PushStyleColor(ImGuiCol_Button, chosen ? ImGui::GetColorU32(ImGuiCol_SliderGrab) : 0);
    const bool pressed = ImGui::Button(label);
    ImGui::PopStyleColor();
    tooltip(help);
    ImGui::SameLine(0, pad);
    return pressed;
  };
  const auto tool_button = [&](const char* label, Tool choice, const char* help) {
    if (button(label, tool() == choice, help)) set_tool(choice);
  };
  tool_button("Move", Tool::kMove, "Click an object, then drag its handles. Ctrl snaps. (1)");
  tool_button("Rotate", Tool::kRotate, "Click an object, then drag a ring. Ctrl snaps to 15 degrees. (2)");
  tool_button("Scale", Tool::kScale,
              "Click an object, then drag a square. The middle one keeps its shape. (3)");
  tool_button("Focus", Tool::kFocus,
              "Click what should be sharp; the rest is blurred as by a real lens. (4)");
  if (button("+ Light", false, "Adds a soft light that suits the view.")) stage.add_light(Light::Kind::kSoft);
  ImGui::EndGroup();
  const ImVec2 min(ImGui::GetItemRectMin().x - pad, ImGui::GetItemRectMin().y - pad);
  const ImVec2 max(ImGui::GetItemRectMax().x + pad, ImGui::GetItemRectMax().y + pad);
  canvas->ChannelsSetCurrent(0);
  canvas->AddRectFilled(min, max, ImGui::GetColorU32(ImGuiCol_PopupBg, 0.9F), em(0.45F));
  canvas->ChannelsMerge();
  return ImGui::IsMouseHoveringRect(min, max);
}

std::vector<Handle> Overlay::lay_out(Stage& stage, const Projection& view) const {
  const Selection& selection = stage.selection();
  if (focusing_ || selection == Selection{} || stage.is_hidden(selection)) return {};
  const dvec3 centre = selection_centre(stage);
  const double size = em(kHandleSize);
  // What a tool cannot change is offered for moving.
  if (selection.is_light()) {
    using enum Light::Kind;
    const Light::Kind kind = stage.lights()[selection.index].kind;
    if (tool_ == Tool::kRotate && (kind == kSpot || kind == kSun)) return rotate_handles(view, centre, size);
    if (tool_ == Tool::kScale && (kind == kSpot || kind == kSoft))
      return scale_handles(view, centre, size, {});
  } else if (stage.edited().catalog().sphere(selection.index) != kNone) {
    if (tool_ == Tool::kScale) return scale_handles(view, centre, size, {});
  } else if (tool_ == Tool::kRotate) {
    return rotate_handles(view, centre, size);
  } else if (tool_ == Tool::kScale) {
    const glm::dmat3 axes(stage.selected_transform());
    return scale_handles(view, centre, size,
                         std::array{normalize(axes[0]), normalize(axes[1]), normalize(axes[2])});
  }
  return move_handles(view, centre, size);
}

Overlay::Hover Overlay::hover_at(Stage& stage, const Projection& view, std::span<const Handle> handles,
                                 dvec2 pointer) {
  if (const std::optional<std::size_t> handle = handle_at(handles, pointer, em(kReach)))
    return {.handle = handle};
  if (const std::optional<u32> light = light_at(stage, view, pointer)) return {.light = light};
  const std::optional<dvec2> aim = aim_handle(stage, view);
  return {.aim = aim && distance(*aim, pointer) < em(1.5F * kReach)};
}

void Overlay::grab(Stage& stage, const Projection& view, std::span<const Handle> handles, const Hover& hover,
                   dvec2 pointer) {
  if (hover.light) stage.select({Selection::Kind::kLight, *hover.light});
  Grab& grab = grab_.emplace(Grab{stage.selection()});
  if (grab.thing.is_light()) {
    grab.light = stage.lights()[grab.thing.index];
    grab.aim = stage.selected_aim().value_or(dvec3(0));
  } else {
    grab.pose = stage.edited().object(grab.thing.index).pose;
  }
  if (hover.aim) return;
  grab.drag.emplace(view, hover.handle ? handles[*hover.handle] : Handle{}, selection_centre(stage),
                    em(kHandleSize), pointer);
  grab.moved = hover.handle.has_value();
}

void Overlay::follow(Stage& stage, dvec2 pointer) {
  Grab& grab = *grab_;
  grab.moved = grab.moved || has_slipped();
  grab.cancelled = grab.cancelled || !grab.thing.same_thing(stage.selection());
  if (grab.cancelled || !grab.moved || !ImGui::IsMousePosValid()) return;
  if (grab.drag) {
    grab.drag->move_to(pointer, ImGui::GetIO().KeyCtrl);
    if (grab.thing.is_object()) return set_pose(stage, grab.thing.index, dragged(grab.pose, *grab.drag));
    return set_light(stage, grab.thing.index, dragged(grab.light, *grab.drag, grab.aim));
  }
  const Projection view = stage.view();
  const Line ray = view.ray(pointer);
  const dvec3 aim =
      stage.surface_at(pointer).value_or(ray.at(view.depth(grab.aim) / dot(ray.direction, view.forward())));
  Light light = grab.light;
  light.direction = normalize(aim - dvec3(light.position));
  set_light(stage, grab.thing.index, light);
}

void Overlay::click(Stage& stage, dvec2 pointer) {
  if (!focusing_) return stage.select(stage.object_at(pointer));
  if (!stage.focus_at(pointer)) return;
  focusing_ = false;
  focus_point_ = pointer;
  focus_time_ = ImGui::GetTime();
}

void Overlay::paint(Stage& stage, const Projection& view, const Painter& painter, const Hover& hover,
                    dvec2 pointer) {
  const Selection& selection = stage.selection();
  const bool dragging = grab_ && grab_->moved && !grab_->cancelled;
  highlight_.draw(stage, view, painter);
  if (selection.is_light())
    draw_light_shape(view, painter, stage.lights()[selection.index], stage.selected_aim());
  if (dragging && grab_->drag) painter.guide(view, *grab_->drag);
  draw_light_icons(stage, view, painter, hover.light);

  const std::vector<Handle> handles = lay_out(stage, view);
  for (std::size_t i = 0; i < handles.size(); ++i) {
    const Handle& handle = handles[i];
    const bool held = dragging && grab_->drag && grab_->drag->handle().kind == handle.kind &&
                      grab_->drag->handle().axis == handle.axis;
    // A light's icon is its own handle.
    if (selection.is_light() && handle.kind == Handle::Kind::kFree) continue;
    if (held || !dragging) painter.handle(handle, held || i == hover.handle);
  }
  if (const std::optional<dvec2> aim = aim_handle(stage, view); aim && !focusing_) {
    const bool held = dragging && !grab_->drag;
    painter.ring(held ? pointer : *aim, hover.aim || held ? 0.6F : 0.5F, kSelectedColor);
    painter.disc(held ? pointer : *aim, 0.16F, kSelectedColor);
  }

  const dvec2 beside = pointer + dvec2(em(1.5F), em(1.2F));
  if (dragging && grab_->drag) painter.label(beside, readout(*grab_->drag));
  if (hover.light) painter.label(beside, stage.edited().light_name(*hover.light));
  if (hover.aim) painter.label(beside, "Drag to aim the light");
  if (const auto age = static_cast<float>((ImGui::GetTime() - focus_time_) / kFocusMarkSeconds); age < 1) {
    painter.ring(focus_point_, 1.6F - 0.8F * std::sqrt(age), faded(kPlainColor, 1 - age * age));
  }
}

bool Overlay::draw(Stage& stage, ImVec2 min, ImVec2 max) {
  const ImVec2 size(std::max(max.x - min.x, 1.0F), std::max(max.y - min.y, 1.0F));
  stage.set_picture_size({size.x, size.y});
  const Projection view = stage.view();
  const dvec2 pointer(ImGui::GetMousePos().x - min.x, ImGui::GetMousePos().y - min.y);
  const bool clicked = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  const bool held = ImGui::IsMouseDown(ImGuiMouseButton_Left);

  // The tool bar is asked first and drawn last.
  ImDrawListSplitter layers;
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  layers.Split(canvas, 2);
  layers.SetCurrentChannel(canvas, 1);
  const bool on_toolbar = draw_toolbar(stage, ImGui::GetWindowPos());
  layers.SetCurrentChannel(canvas, 0);

  const bool on_picture = !on_toolbar && !grab_ && (clicked || !ImGui::IsAnyMouseDown()) &&
                          ImGui::IsMouseHoveringRect(min, max) &&
                          ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
  const std::vector<Handle> handles = lay_out(stage, view);
  Hover hover = on_picture && !focusing_ ? hover_at(stage, view, handles, pointer) : Hover{};
  if (clicked && (hover.handle || hover.light || hover.aim))
    grab(stage, view, handles, std::exchange(hover, {}), pointer);
  if (clicked) pressed_ = on_picture && !grab_;

  const bool taken = grab_.has_value();
  if (grab_) {
    ImGui::SetCursorScreenPos(min);
    ImGui::InvisibleButton("grab", size);
    follow(stage, pointer);
    if (!held) grab_.reset();
  } else if (!held && std::exchange(pressed_, false) && !has_slipped()) {
    click(stage, pointer);
  }

  const Painter painter(min);
  canvas->PushClipRect(min, max, true);
  paint(stage, view, painter, hover, pointer);
  if (focusing_ && on_picture) {
    painter.ring(pointer, 0.9F, kPlainColor);
    painter.label(pointer + dvec2(em(1.8F), em(1.2F)), "Click what should be sharp");
  }
  canvas->PopClipRect();
  layers.Merge(canvas);
  return taken;
}

}  // namespace lucida::edit
