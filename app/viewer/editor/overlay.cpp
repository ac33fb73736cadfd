#include "app/viewer/editor/overlay.h"

#include <utility>

#include "app/viewer/editor/camera_commands.h"
#include "app/viewer/editor/light_commands.h"
#include "app/viewer/editor/toolbar.h"

namespace lucida::viewer::edit {
namespace {

constexpr double kFocusMarkSeconds = 0.7;

bool has_slipped() {
  const ImGuiIO& io = ImGui::GetIO();
  return io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] >= sqr(io.MouseDragThreshold);
}

auto pick_under(const EditorContext& context, dvec2 pointer) {
  return [point = vec2((floor(pointer) + 0.5) / context.picture_size)](const RayCaster& rays) {
    return rays.pick(point);
  };
}

}  // namespace

bool Overlay::animating() const { return ImGui::GetTime() < focus_time_ + kFocusMarkSeconds; }

void Overlay::escape(EditorContext& context) {
  if (manipulator_.grabbed()) return manipulator_.cancel(context);
  takes_click(tool.get()) ? tool.finish() : context.selection.set({});
}

void Overlay::select_at(EditorContext& context, dvec2 pointer, Press press, bool on_handle) const {
  context.queries.ask(pick_under(context, pointer), [&context, press, on_handle](const RayCaster::Hit& hit) {
    Selection& selection = context.selection;
    if (!hit || !hit->node || context.scene().nodes.find(hit->node) == nullptr) {
      if (!press.extend && !on_handle) selection.set({});
      return;
    }
    const Id<scene::Node> node = clicked_node(context.scene(), selection, hit->node, press.deep);
    if (!press.extend) return selection.select(node);
    // With Shift, a click on a selected object takes it away rather than going on to its part.
    const scene::Node& part = context.node(node);
    selection.toggle(part.part && !press.deep && selection.contains(part.parent) ? part.parent : node);
  });
}

void Overlay::use_tool_at(EditorContext& context, dvec2 pointer) {
  const auto done = [this, pointer] {
    tool.finish();
    focus_point_ = pointer;
    focus_time_ = ImGui::GetTime();
  };
  if (!tool.focusing()) return place_highlight(context, (floor(pointer) + 0.5) / context.picture_size, done);
  context.queries.ask(pick_under(context, pointer), [&context, done](const RayCaster::Hit& hit) {
    if (!hit) return;
    focus_on(context, hit->position);
    done();
  });
}

void Overlay::paint_focus(const Painter& painter, std::optional<dvec2> pointer) const {
  if (const auto age = static_cast<float>((ImGui::GetTime() - focus_time_) / kFocusMarkSeconds); age < 1)
    painter.ring(focus_point_, 1.6F - 0.8F * std::sqrt(age), faded(kPlainColor, 1 - age * age));
  if (!takes_click(tool.get()) || !pointer) return;
  painter.ring(*pointer, 0.9F, kPlainColor);
  painter.label(*pointer + dvec2(em(1.8F), em(1.2F)),
                tool.focusing() ? "Click what should be sharp" : "Click where the highlight should be");
}

bool Overlay::draw(EditorContext& context, const Region& picture) {
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 size(std::max(picture.size().x, 1.0F), std::max(picture.size().y, 1.0F));
  context.picture_size = {size.x, size.y};
  const dvec2 pointer(io.MousePos.x - picture.min.x, io.MousePos.y - picture.min.y);
  const bool clicked = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  const bool held = ImGui::IsMouseDown(ImGuiMouseButton_Left);

  // The tool bar is asked first and drawn last.
  ImDrawListSplitter layers;
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  layers.Split(canvas, 2);
  layers.SetCurrentChannel(canvas, 1);
  const bool on_toolbar = draw_toolbar(context, tool);
  layers.SetCurrentChannel(canvas, 0);

  const bool on_picture = !on_toolbar && !manipulator_.grabbed() && (clicked || !ImGui::IsAnyMouseDown()) &&
                          ImGui::IsMouseHoveringRect(picture.min, picture.max) &&
                          ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
  Manipulator::Hover hover =
      on_picture ? manipulator_.hover_at(context, tool.get(), pointer) : Manipulator::Hover();
  if (clicked)
    press_ = on_picture ? std::optional(Press{io.KeyShift || io.KeyCtrl, io.KeyAlt}) : std::nullopt;
  if (clicked && hover.light && press_->extend) {
    context.selection.toggle(hover.light);
    press_.reset();
  } else if (clicked && hover) {
    manipulator_.grab(context, std::exchange(hover, {}), pointer);
  }

  const bool taken = manipulator_.grabbed();
  if (taken) {
    ImGui::SetCursorScreenPos(picture.min);
    ImGui::InvisibleButton("grab", size);
    if (ImGui::IsMousePosValid()) manipulator_.follow(context, pointer, has_slipped(), io.KeyCtrl);
  }
  if (!held) {
    const std::optional<Press> press = std::exchange(press_, std::nullopt);
    if ((taken ? manipulator_.release() : !has_slipped()) && press)
      takes_click(tool.get()) ? use_tool_at(context, pointer) : select_at(context, pointer, *press, taken);
  }

  const Painter painter(picture.min);
  canvas->PushClipRect(picture.min, picture.max, true);
  manipulator_.paint(context, tool.get(), painter, hover, pointer);
  paint_focus(painter, on_picture ? std::optional(pointer) : std::nullopt);
  canvas->PopClipRect();
  layers.Merge(canvas);
  return taken;
}

}  // namespace lucida::viewer::edit
