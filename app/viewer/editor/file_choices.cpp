#include "app/viewer/editor/file_choices.h"

#include <algorithm>

#include "app/io/reading/choices.h"
#include "app/render/scene_defaults.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::edit {
namespace {

/// The first if the parameters name one that the file no longer has.
std::size_t current_animation(const Stage& stage) {
  try {
    return chosen_animation(*stage.scene(),
                            {.animation = stage.params()[&Settings::Scene::animation], .time = 0})
        .value_or(0);
  } catch (const UsageError&) {
    return 0;
  }
}

double duration(const Stage& stage) { return stage.scene()->animation_seconds[current_animation(stage)]; }

/// By its name, unless that would choose another.
std::string choice_text(const std::vector<std::string>& names, std::size_t index) {
  const bool first =
      std::ranges::find(names, names[index]) == names.begin() + static_cast<std::ptrdiff_t>(index);
  return first && !names[index].empty() ? names[index] : std::to_string(index);
}

void reset_cell(Params& params, Param key) {
  ImGui::TableNextColumn();
  ImGui::PushID(key->key.c_str());
  if (params.is_set(key) && reset_button()) params.reset(key);
  ImGui::PopID();
}

bool play_button(bool playing) {
  const float side = ImGui::GetFrameHeight();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool pressed = ImGui::Button("##play", {side, side});
  const auto at = [&](float x, float y) { return ImVec2(corner.x + x * side, corner.y + y * side); };
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  const ImU32 color = ImGui::GetColorU32(ImGuiCol_Text);
  if (playing) {
    for (const float x : {0.3F, 0.56F}) canvas->AddRectFilled(at(x, 0.28F), at(x + 0.14F, 0.72F), color);
  } else {
    canvas->AddTriangleFilled(at(0.34F, 0.26F), at(0.74F, 0.5F), at(0.34F, 0.74F), color);
  }
  tooltip(playing ? "Pause" : "Play");
  return pressed;
}

}  // namespace

void draw_camera_choice(const Stage& stage) {
  const std::vector<NamedCamera>& cameras = stage.scene()->cameras;
  if (cameras.empty()) return;
  Params& params = stage.params();
  std::vector<std::string> names = {"Frame the model"};
  for (const NamedCamera& camera : cameras) names.push_back(formatted("{}  {}", names.size(), camera.name));
  const auto index = static_cast<std::size_t>(params[&Settings::Scene::camera] + 1);
  const bool moved = params.is_set(&Settings::Camera::eye) || params.is_set(&Settings::Camera::target);
  form_label("Camera", "Looks through one of the file's cameras.");
  const auto picked =
      choose("##camera", moved ? "Your own view" : names[index < names.size() ? index : 0], names);
  if (!picked || static_cast<double>(*picked) - 1 > Param(&Settings::Scene::camera)->max) return;
  params.reset<Settings::Camera>();
  params.set(&Settings::Scene::camera, static_cast<int>(*picked) - 1);

  const dvec2 size = stage.view().size();
  apply_scene_defaults(*stage.scene(), static_cast<float>(size.x / size.y), params);
}

void draw_variant_choice(const Stage& stage) {
  const std::vector<std::string>& variants = stage.scene()->variants;
  if (variants.empty()) return;
  Params& params = stage.params();
  std::vector<std::string> names = {"Default"};
  names.insert(names.end(), variants.begin(), variants.end());
  const std::string& current = params[&Settings::Scene::variant];
  form_label("Variant", "One of the file's sets of materials.");
  if (const auto picked = choose("##variant", current.empty() ? names[0] : current, names)) {
    *picked == 0 ? params.reset(&Settings::Scene::variant)
                 : params.set(&Settings::Scene::variant, choice_text(variants, *picked - 1));
  }
  reset_cell(params, &Settings::Scene::variant);
}

void Scrubber::advance(const Stage& stage) {
  if (!playing()) return;
  if (stage.scene()->animations.empty() || stage.params()[&Settings::Scene::time] != *played_to_ ||
      duration(stage) <= 0)
    return stop();
  // The first frame may follow a long sleep.
  stage.set_param(
      &Settings::Scene::time,
      std::fmod(std::max(*played_to_, 0.0) + std::min(ImGui::GetIO().DeltaTime, 0.25F), duration(stage)));
  played_to_ = stage.params()[&Settings::Scene::time];
}

void Scrubber::draw(const Stage& stage) {
  const std::vector<std::string>& names = stage.scene()->animations;
  if (names.empty()) return;
  Params& params = stage.params();
  form_label("Animation", "One of the file's animations.");
  if (const auto picked = choose("##animation", names[current_animation(stage)], names)) {
    params.set(&Settings::Scene::animation, choice_text(names, *picked));
    stage.set_param(&Settings::Scene::time, 0.0);
    if (playing()) played_to_ = 0;
  }
  reset_cell(params, &Settings::Scene::animation);

  double time = params[&Settings::Scene::time];
  form_label("Time", "Seconds into the animation. Reset it for the rest pose.");
  if (play_button(playing())) played_to_ = playing() ? std::nullopt : std::optional(time);
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  ImGui::SetNextItemWidth(-FLT_MIN);
  const double start = 0;
  const double end = duration(stage);
  const char* format = time < 0 ? "Rest pose" : "%.2f s";
  if (ImGui::SliderScalar("##time", ImGuiDataType_Double, &time, &start, &end, format,
                          ImGuiSliderFlags_AlwaysClamp)) {
    stage.set_param(&Settings::Scene::time, time);
  }
  reset_cell(params, &Settings::Scene::time);
}

}  // namespace lucida::edit
