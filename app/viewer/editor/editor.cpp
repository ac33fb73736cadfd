#include "app/viewer/editor/editor.h"

#include <algorithm>
#include <utility>

#include "app/viewer/editor/inspector.h"
#include "app/viewer/editor/label_tools.h"
#include "app/viewer/editor/lens_rows.h"
#include "app/viewer/editor/light_commands.h"
#include "app/viewer/editor/model_inspector.h"
#include "app/viewer/editor/outline.h"
#include "app/viewer/editor/outliner.h"
#include "app/viewer/editor/overlay.h"
#include "app/viewer/editor/scene_commands.h"
#include "app/viewer/editor/timeline.h"
#include "app/viewer/widgets/param_widgets.h"

namespace lucida::viewer {
namespace {

/// A renderer that takes longer than this to answer is preparing a scene, and keys must not wait for that.
constexpr double kClickPatienceMs = 1000;

}  // namespace

struct Editor::State {
  explicit State(Session& session)
      : context(session), generation(session.generation()), rebuilds(session.rebuilds()) {}

  edit::EditorContext context;
  edit::Outliner outliner;
  edit::Inspector inspector;
  edit::Overlay overlay;
  edit::Outline outline;
  edit::Timeline timeline;
  int generation;
  int rebuilds;
  u64 attended_selection = 0;
};

Editor::Editor(Session& session) : session_(session), state_(std::make_unique<State>(session)) {}
Editor::~Editor() = default;

bool Editor::ready() {
  state_->context.selection.refresh(session_.scene());
  return session_.loaded() && session_.demo() == nullptr;
}

void Editor::begin_frame() {
  if (state_->generation != session_.generation()) state_ = std::make_unique<State>(session_);
  State& state = *state_;
  const bool editing = ready();
  // The answers would name the nodes by their old ids.
  if (std::exchange(state.rebuilds, session_.rebuilds()) != session_.rebuilds() || !editing) {
    state.context.queries.forget();
    state.context.pictures.forget();
  }
  state.context.pictures.poll(session_);
  state.context.queries.poll();
  editing ? state.timeline.advance(state.context) : pause();
}

std::vector<Command> Editor::commands() {
  using enum edit::Tool;
  const bool editing = ready();
  State& state = *state_;
  const auto tool = [&](const char* label, const char* key, edit::Tool which) {
    return Command{"Edit",  label,
                   {key},   [&state, which] { state.overlay.tool.choose(which); },
                   editing, editing && state.overlay.tool.get() == which};
  };
  std::vector<Command> list = {grouped(tool("Move", "1", kMove)), tool("Rotate", "2", kRotate),
                               tool("Scale", "3", kScale), tool("Click to focus", "4", kFocus),
                               tool("Place a highlight", "5", kHighlight)};
  std::vector<Command> more = edit::selection_commands(state.context);
  more.front().starts_group = true;
  list.insert(list.end(), more.begin(), more.end());
  const bool clips = timeline_height() > 0;
  list.insert(
      list.end(),
      {{"View",
        "Play or pause",
        {"Space"},
        [&state] { state.timeline.toggle_playing(state.context); },
        clips},
       {"View", "Next frame", {"Right"}, [&state] { state.timeline.step(state.context, 1); }, clips},
       {"View", "Previous frame", {"Left"}, [&state] { state.timeline.step(state.context, -1); }, clips}});
  return list;
}

void Editor::draw_outliner(float height) {
  if (ready()) state_->outliner.draw(state_->context, height);
}

void Editor::draw_inspector() {
  if (ready()) state_->inspector.draw(state_->context);
}

void Editor::draw_add_light() {
  if (!ready()) return;
  ButtonRow row(4);
  const auto button = [&](const char* label, scene::Light::Kind kind, const char* help, bool strip = false) {
    if (row.button(label, false, help)) edit::add_suggested_light(state_->context, kind, strip);
  };
  ImGui::PushID("add light");
  button("Softbox", scene::Light::Kind::kRectangle,
         "A glowing rectangle, for soft shadows and broad highlights.");
  button("Strip", scene::Light::Kind::kRectangle, "A tall, narrow softbox, for a long highlight or a rim.",
         true);
  button("Disc", scene::Light::Kind::kDisc, "A round softbox.");
  button("Sphere", scene::Light::Kind::kSoft, "A glowing ball that shines every way.");
  button("Point", scene::Light::Kind::kPoint, "A bare bulb, with sharp shadows.");
  button("Spot", scene::Light::Kind::kSpot, "A cone of light on the middle of the picture.");
  button("Sun", scene::Light::Kind::kSun,
         "Parallel light from far away. It does not reach into closed rooms.");
  ImGui::PopID();
}

void Editor::add_lamp() {
  if (ready()) edit::add_suggested_light(state_->context, scene::Light::Kind::kSoft);
}

void Editor::draw_ground() {
  if (!ready()) return;
  Params& params = session_.params();
  using Ground = render::Settings::Ground;
  using enum kernels::Ground::Mode;
  const Form form("ground");
  if (!form) return;
  draw_param_row(params, &Ground::mode);
  const kernels::Ground::Mode mode = params[&Ground::mode];
  if (mode == kOff) return;
  draw_param_row(params, &Ground::height, state_->context.length_step());
  draw_param_row(params, mode == kShadows ? Param(&Ground::shadow) : &Ground::color);
  if (mode == kGlossy) {
    draw_param_row(params, &Ground::reflectance);
    draw_param_row(params, &Ground::roughness);
  }
  draw_param_row(params, mode == kBackdrop ? &Ground::curve : &Ground::fade);
}

void Editor::draw_camera() {
  if (!ready()) return;
  if (const Form form("camera"); form) edit::draw_camera_choice(state_->context);
}

void Editor::draw_focus() {
  if (!ready()) return;
  edit::EditorContext& context = state_->context;
  edit::ToolChoice& tool = state_->overlay.tool;
  if (const Form form("focus"); form) {
    edit::draw_f_stop(context.params());
    draw_param_row(context.params(), &render::Settings::Camera::focus_distance, 4 * context.length_step());
    form_label("", "");
    if (ImGui::Button(tool.focusing() ? "Now click in the picture" : "Click to focus", {-FLT_MIN, 0}))
      tool.choose(edit::Tool::kFocus);
    tooltip("Then click what should be sharp. If all is sharp so far, that opens the lens too. (4)");
  }
}

void Editor::draw_variants() {
  if (ready()) edit::draw_variant_choice(state_->context);
}

float Editor::timeline_height() const {
  return session_.demo() == nullptr && has_clips(session_.scene()) ? edit::Timeline::height() : 0;
}

void Editor::draw_timeline(const Region& where) {
  if (timeline_height() > 0) state_->timeline.draw(state_->context, where);
}

void Editor::pause() { state_->timeline.pause(); }

bool Editor::draw_overlay(const Region& picture) {
  if (ready()) edit::take_dropped_picture(state_->context, picture);
  return ready() && state_->overlay.draw(state_->context, picture);
}

void Editor::draw_outline(const Region& picture, const std::shared_ptr<const NodeLayer>& layer) {
  if (ready()) state_->outline.draw(state_->context, picture, layer);
}

void Editor::escape() {
  if (ready()) state_->overlay.escape(state_->context);
}

bool Editor::take_drop(const Drop& drop) {
  if (drop.files.empty() || !ready() || !std::ranges::all_of(drop.files, edit::is_plain_picture))
    return false;
  if (drop.files.size() > 1) {
    if (std::ranges::any_of(drop.files, edit::lights_scene)) return false;
    session_.report("Drop one picture at a time, on an object or on a texture slot.");
  } else {
    state_->context.pictures.offer({drop.files.front(), {drop.at.x, drop.at.y}, drop.shift});
  }
  return true;
}

bool Editor::take_wish_for_picture() { return state_->context.pictures.take_wish_to_browse(); }

void Editor::take_picture(const std::string& path) { state_->context.pictures.browsed(path); }

bool Editor::outlining() const { return session_.demo() == nullptr && !state_->context.selection.empty(); }

bool Editor::take_attention() {
  const edit::Selection& selection = state_->context.selection;
  const bool reselected =
      std::exchange(state_->attended_selection, selection.version()) != selection.version();
  return (reselected && !selection.empty()) || state_->context.renaming;
}

bool Editor::awaiting_click() const {
  const edit::RayQueries& queries = state_->context.queries;
  return queries.pending() && queries.waited_ms() < kClickPatienceMs && !ImGui::IsAnyMouseDown();
}

bool Editor::unfinished() const {
  return state_->context.queries.pending() || state_->context.pictures.pending();
}

bool Editor::animating() const { return state_->timeline.playing() || state_->overlay.animating(); }

}  // namespace lucida::viewer
