#include "app/viewer/workspace/camera_input.h"

#include <imgui.h>

#include "app/viewer/session/navigation.h"
#include "kernels/core/error.h"

namespace lucida::viewer {
namespace {

bool drags_with(ImGuiMouseButton button) {
  return ImGui::IsMouseDown(button) || ImGui::IsMouseReleased(button);
}

void drag(kernels::Camera& camera, vec2 offset, CameraControl& control) {
  const bool looks = drags_with(ImGuiMouseButton_Right);
  if (!looks && (drags_with(ImGuiMouseButton_Middle) || ImGui::GetIO().KeyShift)) return pan(camera, offset);
  control.leave_side_view();
  looks ? look(camera, offset) : orbit(camera, offset);
}

bool steer_walker(Session& session, WalkMode& walk, vec2 offset, float wheel, vec3 direction) {
  const ImGuiIO& io = ImGui::GetIO();
  if (offset != vec2(0)) {
    kernels::Camera camera = session.camera();
    look(camera, offset);
    session.set_camera(camera);
  }
  // A slow picture is not to slow the walk, but its first frame may follow a long sleep.
  const float seconds = glm::min(io.DeltaTime, 0.1F);
  const vec3 stride = direction * seconds / glm::max(length(direction), 1.0F) + vec3(0, 0, 0.2F * wheel);
  return walk.advance(stride * (io.KeyShift ? 3.0F : 1.0F), seconds) || offset != vec2(0) ||
         direction != vec3(0);
}

}  // namespace

vec3 CameraInput::held_direction() {
  const ImGuiIO& io = ImGui::GetIO();
  const auto axis = [](ImGuiKey plus, ImGuiKey minus) {
    return static_cast<float>(ImGui::IsKeyDown(plus)) - static_cast<float>(ImGui::IsKeyDown(minus));
  };
  const vec3 direction(axis(ImGuiKey_D, ImGuiKey_A), axis(ImGuiKey_E, ImGuiKey_Q),
                       axis(ImGuiKey_W, ImGuiKey_S));
  const bool elsewhere = io.WantTextInput || io.KeyCtrl || io.KeyAlt || io.KeySuper ||
                         ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  in_shortcut_ = elsewhere || (in_shortcut_ && direction != vec3(0));
  return in_shortcut_ ? vec3(0) : direction;
}

bool CameraInput::steer(Session& session, CameraControl& control, bool has_mouse) {
  const ImGuiIO& io = ImGui::GetIO();
  vec2 offset(0);
  if (has_mouse) {
    const ImVec2 size(glm::max(ImGui::GetWindowWidth(), 1.0F), glm::max(ImGui::GetWindowHeight(), 1.0F));
    ImGui::SetCursorPos({0, 0});
    ImGui::InvisibleButton("camera", size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    // The pointer's travel before the press is no part of the drag; its travel up to the release is.
    if (ImGui::IsItemActivated()) {
      travel_ = vec2(0);
      dragging_ = false;
    } else if (ImGui::IsItemActive() || ImGui::IsItemDeactivated()) {
      travel_ += vec2(io.MouseDelta.x, io.MouseDelta.y);
      dragging_ = dragging_ || length(travel_) >= io.MouseDragThreshold;
      if (dragging_) offset = std::exchange(travel_, vec2(0)) / size.y;
    }
  }
  const float wheel = ImGui::IsWindowHovered() ? io.MouseWheel : 0;
  // Keys are followed while a model loads too, or the E of a Ctrl+E that began then would fly.
  const vec3 direction = held_direction();
  if (!session.loaded()) return false;
  if (wheel != 0 || ImGui::IsMouseClicked(ImGuiMouseButton_Left) || offset != vec2(0)) control.stop_preview();
  try {
    if (WalkMode* walk = control.walk()) return steer_walker(session, *walk, offset, wheel, direction);
    if (offset == vec2(0) && wheel == 0 && direction == vec3(0)) return false;
    kernels::Camera camera = session.camera();
    if (offset != vec2(0)) drag(camera, offset, control);
    if (wheel != 0) zoom(camera, wheel);
    // The first frame of a flight may follow a long sleep.
    const float seconds = glm::min(io.DeltaTime, 0.05F);
    if (direction != vec3(0)) fly(camera, direction * seconds * (io.KeyShift ? 3.0F : 0.75F));
    session.set_camera(camera);
  } catch (const Error& error) {
    session.report(error.what());
  }
  return true;
}

}  // namespace lucida::viewer
