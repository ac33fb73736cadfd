#include "app/viewer/editor/editor.h"

#include "app/viewer/editor/file_choices.h"
#include "app/viewer/editor/inspector.h"
#include "app/viewer/editor/outliner.h"
#include "app/viewer/editor/overlay.h"
#include "app/viewer/widgets/param_widgets.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida {

struct Editor::State {
  edit::Stage stage;
  edit::Outliner outliner;
  edit::Inspector inspector;
  edit::Overlay overlay;
  edit::Scrubber scrubber;
};

Editor::Editor() : state_(std::make_unique<State>()) {}
Editor::~Editor() = default;

void Editor::begin_frame(std::shared_ptr<const Scene> scene, SceneEdits& edits, Params& params) {
  state_->stage.bind(std::move(scene), edits, params);
  state_->stage.refresh() ? state_->scrubber.advance(state_->stage) : state_->scrubber.stop();
}

void Editor::draw_outliner(float height) {
  if (state_->stage.refresh()) state_->outliner.draw(state_->stage, height);
}

void Editor::draw_selection() {
  if (state_->stage.refresh()) state_->inspector.draw(state_->stage);
}

void Editor::draw_add_light() {
  ButtonRow row(4);
  const auto button = [&](const char* label, Light::Kind kind, const char* help) {
    if (row.button(label, false, help)) add_light(kind);
  };
  ImGui::PushID("add light");
  button("Soft", Light::Kind::kSoft, "A glowing sphere, for soft shadows and broad highlights.");
  button("Point", Light::Kind::kPoint, "A bare bulb, with sharp shadows.");
  button("Spot", Light::Kind::kSpot, "A cone of light on the middle of the picture.");
  button("Sun", Light::Kind::kSun, "Parallel light from far away. It does not reach into closed rooms.");
  ImGui::PopID();
}

void Editor::draw_ground() {
  if (!state_->stage.refresh()) return;
  Params& params = state_->stage.params();
  if (const Form form("ground"); form) {
    draw_param_row(params, &Settings::Ground::mode);
    if (params[&Settings::Ground::mode] != Ground::Mode::kOff)
      draw_param_row(params, &Settings::Ground::height, state_->stage.length_step());
    if (params[&Settings::Ground::mode] == Ground::Mode::kMatte)
      draw_param_row(params, &Settings::Ground::color);
  }
}

void Editor::draw_camera() {
  edit::Stage& stage = state_->stage;
  if (!stage.refresh()) return;
  if (const Form form("lens"); form) {
    edit::draw_camera_choice(stage);
    constexpr const char* kHelp =
        "Then click what should be sharp. If the aperture is 0, that opens it too. (4)";
    form_label("Depth of field", kHelp);
    const bool focusing = state_->overlay.tool() == Tool::kFocus;
    if (ImGui::Button(focusing ? "Now click in the picture" : "Click to focus", {-FLT_MIN, 0}))
      set_tool(Tool::kFocus);
    tooltip(kHelp);
    draw_param_row(stage.params(), &Settings::Camera::aperture, 0.2 * stage.length_step());
    draw_param_row(stage.params(), &Settings::Camera::focus_distance, 4 * stage.length_step());
  }
}

bool Editor::has_choices() const {
  const Scene* scene = state_->stage.scene().get();
  return scene != nullptr && !(scene->variants.empty() && scene->animations.empty());
}

void Editor::draw_choices() {
  if (!state_->stage.refresh()) return;
  if (const Form form("choices"); form) {
    edit::draw_variant_choice(state_->stage);
    state_->scrubber.draw(state_->stage);
  }
}

bool Editor::draw_overlay(ImVec2 picture_min, ImVec2 picture_max) {
  return state_->stage.refresh() && state_->overlay.draw(state_->stage, picture_min, picture_max);
}

void Editor::set_tool(Tool tool) { state_->overlay.set_tool(tool); }

bool Editor::has_selection() const { return state_->stage.selection() != edit::Selection{}; }

u64 Editor::selections() const { return state_->stage.selections(); }

void Editor::frame_selection() {
  if (state_->stage.refresh()) state_->stage.frame_selection();
}

void Editor::toggle_hidden() {
  if (state_->stage.refresh()) state_->stage.toggle_hidden(state_->stage.selection());
}

void Editor::remove_selection() {
  if (state_->stage.refresh()) state_->stage.remove_selection();
}

void Editor::add_light(Light::Kind kind) {
  if (state_->stage.refresh()) state_->stage.add_light(kind);
}

bool Editor::escape() { return state_->stage.refresh() && state_->overlay.escape(state_->stage); }

bool Editor::unfinished() const { return state_->scrubber.playing(); }

bool Editor::animating() const { return state_->scrubber.playing() || state_->overlay.animating(); }

}  // namespace lucida
