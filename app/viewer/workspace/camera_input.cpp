#include "app/viewer/workspace/camera_input.h"

#include <imgui.h>

#include "app/viewer/session/navigation.h"
#include "kernels/core/error.h"

namespace lucida::viewer {
namespace {

void drag(kernels::Camera& camera, vec2 offset) {
  const auto held = [](ImGuiMouseButton button) {
    return ImGui::IsMouseDown(button) || ImGui::IsMouseReleased(button);
  };
  if (held(ImGuiMouseButton_Right)) return look(camera, offset);
  if (held(ImGuiMouseButton_Middle) || ImGui::GetIO().KeyShift) return pan(camera, offset);
  orbit(camera, offset);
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

bool CameraInput::steer(Session& session, bool has_mouse) {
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
  if (!session.loaded() || (offset == vec2(0) && wheel == 0 && direction == vec3(0))) return false;
  try {
    kernels::Camera camera = render::camera_from(session.params());
    if (offset != vec2(0)) drag(camera, offset);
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
