#include "app/viewer/pages/camera_page.h"

#include "app/viewer/editor/geometry/lens_moves.h"
#include "app/viewer/editor/lens_rows.h"
#include "app/viewer/widgets/param_widgets.h"

namespace lucida::viewer {
namespace {

std::string lens_summary(render::Settings::Camera lens, const Params& params) {
  if (lens.orthographic) return "orthographic";
  lens.metres_per_unit = params[&render::Settings::Camera::metres_per_unit];
  const double stop = render::f_stop_of(lens);
  return plain_number(render::focal_length_of(lens), 2) + " mm" +
         (stop > 0 ? "  f/" + plain_number(stop, 2) : "");
}

}  // namespace

void CameraPage::draw_sides() {
  ButtonRow row(4);
  const auto side = [&](const char* label, vec3 from, const char* help) {
    if (row.button(label, camera_.looks_from(from), help))
      camera_.look_from(ImGui::GetIO().KeyShift ? -from : from);
  };
  side("Front", {0, 0, 1},
       "Orthographic, framing the selection or the scene. With Shift, from the back. (Z)");
  side("Side", {1, 0, 0}, "Orthographic, from the right. With Shift, from the left. (X)");
  side("Top", {0, 1, 0}, "Orthographic, from above. With Shift, from below. (Y)");
  if (row.button("Walk", camera_.walk() != nullptr,
                 "W A S D walk at eye height, up and down stairs, as far as the walls. (G)"))
    camera_.toggle_walking();
}

void CameraPage::start_renaming(std::size_t view) {
  renaming_ = {camera_.views()[view].name, camera_.views()[view].name};
}

void CameraPage::draw_name_box(std::size_t view) {
  if (!renaming_->focused) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, 0);
  text_box("##name", renaming_->typed, "", ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleVar();
  if (std::exchange(renaming_->focused, renaming_->focused || ImGui::IsItemActive()) &&
      !ImGui::IsItemActive()) {
    // Escape has put the old name back.
    camera_.rename(view, renaming_->typed);
    renaming_.reset();
  }
}

void CameraPage::draw_view_row(std::size_t view) {
  const project::NamedView& saved = camera_.views()[view];
  if (renaming_ && renaming_->old_name == saved.name) return draw_name_box(view);
  const bool chosen = camera_.chosen() == view;
  const bool left = chosen && !shows_view(session_.params(), saved) && !camera_.preview_share();
  const std::string detail = left ? "camera has moved" : lens_summary(saved.camera, session_.params());
  if (list_item(without_controls(saved.name), chosen, em(0.3F), detail + " ")) camera_.recall(view);
  if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) start_renaming(view);
  if (ImGui::BeginDragDropSource()) {
    ImGui::SetDragDropPayload("view", &view, sizeof(view));
    text(saved.name);
    ImGui::EndDragDropSource();
  }
  if (ImGui::BeginDragDropTarget()) {
    if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload("view")) {
      const std::size_t dragged = *static_cast<const std::size_t*>(payload->Data);
      if (dragged < camera_.views().size())
        deferred_ = [this, dragged, view] { camera_.reorder(dragged, view); };
    }
    ImGui::EndDragDropTarget();
  }
  if (!ImGui::BeginPopupContextItem()) return;
  if (ImGui::MenuItem("Update")) camera_.update_view(view);
  if (ImGui::MenuItem("Rename")) start_renaming(view);
  if (ImGui::MenuItem("Delete")) deferred_ = [this, view] { camera_.delete_view(view); };
  ImGui::EndPopup();
}

void CameraPage::draw_view_buttons() {
  const std::optional<std::size_t> chosen = camera_.chosen();
  const std::size_t view = chosen.value_or(0);
  ButtonRow row(5);
  const auto button = [&](const char* label, bool enabled, const char* help) {
    ImGui::BeginDisabled(!chosen || !enabled);
    const bool pressed = row.button(label, false, help);
    ImGui::EndDisabled();
    return pressed;
  };
  if (button("Update", true, "Gives this view the camera as it is now.")) camera_.update_view(view);
  if (button("Rename", true, "Or double-click its row.")) start_renaming(view);
  if (button("Earlier", view > 0, "In the move. Rows can be dragged too.")) camera_.reorder(view, view - 1);
  if (button("Later", view + 1 < camera_.views().size(), "In the move. Rows can be dragged too."))
    camera_.reorder(view, view + 1);
  if (button("Delete", true, "Undo brings it back.")) camera_.delete_view(view);
}

void CameraPage::draw_views() {
  if (const std::optional<double> share = camera_.preview_share()) {
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, ImGui::GetColorU32(ImGuiCol_SliderGrab));
    ImGui::ProgressBar(static_cast<float>(*share), {-FLT_MIN, 0}, "");
    ImGui::PopStyleColor();
  } else {
    ButtonRow row(2);
    if (row.button("Save this view", false,
                   "Keeps the camera's place and lens under a name, in the project. (V)")) {
      camera_.save_view();
      start_renaming(camera_.views().size() - 1);
    }
    ImGui::BeginDisabled(camera_.views().size() < 2);
    if (row.button("Preview the move", false,
                   "Glides through two or more views in their order. Export can film it. (M)"))
      camera_.start_preview();
    ImGui::EndDisabled();
  }
  if (camera_.views().empty()) return;
  for (std::size_t view = 0; view < camera_.views().size(); ++view) {
    ImGui::PushID(static_cast<int>(view));
    draw_view_row(view);
    ImGui::PopID();
  }
  if (deferred_) std::exchange(deferred_, nullptr)();
  draw_view_buttons();
}

void CameraPage::draw_lens() {
  Params& params = session_.params();
  if (const Form form("lens"); form) {
    edit::draw_focal_length(params);
    draw_param_row(params, &render::Settings::Camera::orthographic);
    draw_param_row(params, &render::Settings::Camera::shift_x);
    draw_param_row(params, &render::Settings::Camera::shift_y);
  }
  const auto straight = edit::with_straight_verticals(params.get<render::Settings::Camera>());
  ImGui::BeginDisabled(!straight);
  if (ImGui::Button("Straighten verticals", {-FLT_MIN, 0}) && straight) camera_.set_camera(*straight);
  tooltip(
      "Levels the camera and shifts the lens instead, so that upright edges stay parallel. It cannot make up "
      "for a steep view.");
  ImGui::EndDisabled();
}

void CameraPage::draw() {
  if (!session_.loaded()) return;
  draw_sides();
  editor_.draw_camera();
  if (section("Saved views")) draw_views();
  if (section("Lens")) draw_lens();
  if (section("Depth of field")) editor_.draw_focus();
  if (!section("In numbers", false)) return;
  Params& params = session_.params();
  if (const Form form("numbers"); form) {
    using C = render::Settings::Camera;
    const double reach = distance(params[&C::eye], params[&C::target]);
    draw_param_row(params, &C::eye, 3e-3 * reach);
    draw_param_row(params, &C::target, 3e-3 * reach);
    draw_param_row(params, &C::up);
    edit::draw_plain_lens(params, 2e-4 * reach);
    draw_param_row(params, &C::shutter);
    draw_param_row(params, &C::metres_per_unit);
  }
}

}  // namespace lucida::viewer
