#include "app/viewer/editor/timeline.h"

#include <algorithm>
#include <cmath>

#include "app/viewer/editor/glyphs.h"
#include "app/viewer/editor/model_inspector.h"
#include "app/viewer/editor/painter.h"
#include "app/viewer/widgets/number_fields.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::viewer::edit {
namespace {

constexpr auto kTimeParam = &render::Settings::Scene::time;
constexpr auto kClipParam = &render::Settings::Scene::animation;

/// In font heights.
constexpr float kTrackHeight = 1.35F;
constexpr float kBarPadding = 0.4F;

/// The parameters, as they apply to the scene.
struct Clock {
  explicit Clock(const EditorContext& context)
      : time(context.params()[kTimeParam]), fps(context.params()[&render::Settings::Scene::fps]) {
    try {
      duration = duration_seconds(context.scene(), context.params()[kClipParam]);
    } catch (const UsageError&) {
      // The model that had the clip is gone, and the others play their first.
      duration = duration_seconds(context.scene(), "");
    }
  }

  double frame() const { return std::round(std::max(time, 0.0) * fps); }
  double last_frame() const { return std::floor(duration * fps + 1e-3); }
  double time_of(double frame) const { return std::clamp(frame, 0.0, last_frame()) / fps; }

  double time;
  double fps;
  double duration = 0;
};

/// The fewest frames between marks that are at least `gap` apart: 1, 2 or 5 times a power of ten.
double mark_spacing(double frame_width, double gap) {
  const double least = std::max(gap / frame_width, 1.0);
  const double power = std::pow(10, std::floor(std::log10(least)));
  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

void paint_track(const Clock& clock, const Region& track) {
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  const float rounding = ImGui::GetStyle().FrameRounding;
  canvas->AddRectFilled(track.min, track.max, ImGui::GetColorU32(ImGuiCol_FrameBg), rounding);
  if (clock.duration <= 0) return;
  const auto x_of = [&](double seconds) {
    return std::floor(track.min.x +
                      track.size().x * static_cast<float>(std::min(seconds / clock.duration, 1.0)));
  };
  const float head = x_of(clock.time);
  if (clock.time > 0)
    canvas->AddRectFilled(track.min, {head, track.max.y}, faded(kSelectedColor, 0.16F), rounding);
  const ImU32 dim = ImGui::GetColorU32(ImGuiCol_TextDisabled);
  const double spacing = mark_spacing(track.size().x / (clock.duration * clock.fps), em(3.6F));
  for (int mark = 0; mark * spacing <= clock.last_frame(); ++mark) {
    const float x = x_of(mark * spacing / clock.fps);
    if (mark > 0)
      canvas->AddRectFilled({x, track.min.y + em(0.25F)}, {x + 1, track.max.y - em(0.25F)}, faded(dim, 0.5F));
    const std::string number = formatted("{:.0f}", mark * spacing);
    if (x + ImGui::CalcTextSize(number.c_str()).x + em(0.5F) > track.max.x) break;
    canvas->AddText(nullptr, em(0.85F), {x + em(0.3F), track.min.y + em(0.25F)}, dim, number.c_str());
  }
  if (clock.time < 0) return;
  canvas->AddRectFilled({head - em(0.13F), track.min.y - em(0.1F)},
                        {head + em(0.13F), track.max.y + em(0.1F)}, ImGui::GetColorU32(ImGuiCol_CheckMark),
                        em(0.13F));
}

/// Each name once, of the models that leave their clip to the timeline.
std::vector<std::string> clip_names(const scene::Scene& scene) {
  std::vector<std::string> names;
  scene.models.for_each([&names](Id<scene::Model> /*id*/, const scene::Model& model) {
    if (!model.clip.empty()) return;
    for (std::string& name : clip_choices(model)) {
      if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
    }
  });
  return names;
}

/// Whether so many font heights are left on the line, which it then stays on.
bool has_room(float width) {
  ImGui::SameLine();
  return ImGui::GetContentRegionAvail().x >= em(width);
}

void draw_clip_list(EditorContext& context, float width) {
  const std::vector<std::string> names = clip_names(context.scene());
  if (names.empty()) return ImGui::Dummy({width, 0});
  const u32 current = scene::find_choice(names, context.params()[kClipParam]);
  std::vector<std::string> labels(names.size());
  std::ranges::transform(names, labels.begin(), clip_label);
  ImGui::SetNextItemWidth(width);
  if (const auto picked = choose("##clip", labels[current == kNone ? 0 : current], labels)) {
    context.params().set(kClipParam, names[*picked]);
    context.set_param(kTimeParam, 0.0);
  }
  tooltip("The clip that plays. A model that has none of this name plays its first.");
}

void draw_shutter(EditorContext& context) {
  const Param shutter = &render::Settings::Camera::shutter;
  double open = context.params()[&render::Settings::Camera::shutter];
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (slider("##shutter", open, shutter->min, shutter->max, formatted("Shutter {:.2f}", open)))
    context.set_param(shutter, open);
  tooltip("Motion blur: the share of a frame for which the shutter is open.");
}

}  // namespace

float Timeline::height() { return std::round(em(kTrackHeight + 3 * kBarPadding) + ImGui::GetFrameHeight()); }

void Timeline::advance(EditorContext& context) {
  if (!playing() || scrubbing_) return;
  const Clock clock(context);
  context.set_param(kTimeParam, playback_.advance(ImGui::GetTime(), clock.time, clock.duration));
}

void Timeline::toggle_playing(EditorContext& context) {
  if (playing()) return step(context, 0);
  const Clock clock(context);
  playback_.play(ImGui::GetTime(), clock.time, clock.duration);
}

void Timeline::step(EditorContext& context, int frames) {
  pause();
  const Clock clock(context);
  context.set_param(kTimeParam, clock.time_of(clock.frame() + frames));
}

void Timeline::draw_track(EditorContext& context) {
  ImGui::InvisibleButton("track", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), em(kTrackHeight)});
  const Region track{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  scrubbing_ = ImGui::IsItemActive();
  if (scrubbing_ || ImGui::IsItemDeactivated()) {
    const Clock clock(context);
    const double share = (ImGui::GetMousePos().x - track.min.x) / track.size().x;
    const double time = clock.time_of(std::round(share * clock.duration * clock.fps));
    context.set_param(kTimeParam, time);
    if (playing()) playback_.play(ImGui::GetTime(), time, clock.duration);
  }
  paint_track(Clock(context), track);
}

void Timeline::draw_transport(EditorContext& context) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(em(2.4F), ImGui::GetFrameHeight());
  if (ImGui::Button("##play", size)) toggle_playing(context);
  draw_glyph(playing() ? Glyph::kPause : Glyph::kPlay, {corner.x + size.x / 2, corner.y + size.y / 2},
             ImGui::GetColorU32(ImGuiCol_Text));
  tooltip(playing() ? "Pause (Space)" : "Play (Space)");
  ImGui::SameLine();
  ImGui::Checkbox("Loop", &playback_.loop);

  // The numbers have a fixed room, so that nothing beside them shakes.
  ImGui::SameLine(0, em(1));
  const float after_numbers = ImGui::GetCursorPosX() + em(10.4F);
  const Clock clock(context);
  if (clock.time < 0) {
    ImGui::TextDisabled("Rest pose");
  } else {
    text(formatted("{:.2f} s", clock.time));
    ImGui::SameLine(after_numbers - em(5.8F));
    ImGui::TextDisabled("%s", formatted("{:.0f} / {:.0f}", clock.frame(), clock.last_frame()).c_str());
    tooltip("The frame, and the last one. Left and Right step through them.");
  }
  ImGui::SameLine(after_numbers);
  if (clock.time < 0) return ImGui::Dummy({em(1), 0});
  if (!reset_button("Back to the rest pose")) return;
  pause();
  context.params().reset(kTimeParam);
}

void Timeline::draw(EditorContext& context, const Region& where) {
  ImGui::SetNextWindowPos(where.min);
  ImGui::SetNextWindowSize(where.size());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.7F), em(kBarPadding)});
  ImGui::Begin("timeline", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  draw_track(context);
  draw_transport(context);
  // In a narrow window the shutter, and then the clip, are left to the panel.
  if (has_room(5)) {
    const float room = ImGui::GetContentRegionAvail().x;
    const bool both = room >= em(14);
    const float width = both ? std::min((room - ImGui::GetStyle().ItemSpacing.x) / 2, em(11)) : room;
    if (both)
      ImGui::SetCursorPosX(ImGui::GetCursorPosX() + room - 2 * width - ImGui::GetStyle().ItemSpacing.x);
    draw_clip_list(context, width);
    if (both && has_room(0)) draw_shutter(context);
  }
  ImGui::End();
}

}  // namespace lucida::viewer::edit
