#include "app/viewer/editor/manipulator.h"

#include <algorithm>
#include <utility>

#include <glm/matrix.hpp>

#include "app/scene/label_edits.h"
#include "app/viewer/editor/light_icons.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::viewer::edit {
namespace {

/// In font heights: the length of a handle, and how near to one is on it.
constexpr float kHandleSize = 6;
constexpr float kReach = 0.6F;

/// One node is scaled along its own axes, and several along the world's.
glm::dmat3 scaling_axes(const EditorContext& context) {
  if (context.selection.size() != 1) return glm::dmat3(1);
  const glm::dmat3 own(context.posed().world(context.selection.active()));
  const glm::dmat3 axes(normalize(own[0]), normalize(own[1]), normalize(own[2]));
  return std::abs(determinant(axes)) > 1e-6 ? axes : glm::dmat3(1);
}

/// In the world.
glm::dmat4 change_of(const Drag& drag, const glm::dmat3& axes) {
  const Handle& handle = drag.handle();
  glm::dmat3 linear(1);
  if (drag.degrees() != 0) linear = scene::rotation_about(handle.direction, drag.degrees());
  if (handle.kind == Handle::Kind::kGrow) linear *= drag.factor();
  if (handle.kind == Handle::Kind::kStretch) {
    glm::dmat3 stretched = axes;
    stretched[handle.axis] *= drag.factor();
    linear = stretched * inverse(axes);
  }
  glm::dmat4 change(linear);
  change[3] = glm::dvec4(drag.offset() + (drag.centre() - linear * drag.centre()), 1);
  return change;
}

scene::Light dragged(scene::Light light, const Drag& drag, dvec3 aim) {
  const auto factor = static_cast<float>(drag.factor());
  light.position += drag.offset();
  if ((light.kind == scene::Light::Kind::kSun || light.is_panel()) && drag.offset() != dvec3(0))
    light.direction = normalize(aim - light.position);
  if (drag.degrees() != 0)
    light.direction = scene::rotation_about(drag.handle().direction, drag.degrees()) * dvec3(light.direction);
  if (light.kind == scene::Light::Kind::kSoft || light.kind == scene::Light::Kind::kDisc)
    light.radius *= factor;
  if (light.kind == scene::Light::Kind::kRectangle) {
    light.width *= factor;
    light.height *= factor;
  }
  if (light.kind == scene::Light::Kind::kSpot) {
    light.inner_angle *= factor;
    light.outer_angle *= factor;
  }
  return light;
}

std::string readout(const Drag& drag) {
  using enum Handle::Kind;
  const Handle& handle = drag.handle();
  const std::string axis = handle.axis < 0 ? "" : formatted("{}  ", "XYZ"[handle.axis]);
  const auto along = [offset = drag.offset()](int i) {
    return (offset[i] < 0 ? "" : "+") + plain_number(offset[i], 3);
  };
  if (handle.kind == kArrow) return axis + along(handle.axis);
  if (handle.kind == kRing) return formatted("{}{:+.1f}°", axis, drag.degrees() + 0.0);
  if (handle.kind == kStretch || handle.kind == kGrow) return formatted("{}×{:.2f}", axis, drag.factor());
  return formatted("{}  {}  {}", along(0), along(1), along(2));
}

bool same_handle(const Handle& a, const Handle& b) { return a.kind == b.kind && a.axis == b.axis; }

}  // namespace

const Manipulator::Subject& Manipulator::subject(EditorContext& context) {
  const scene::PosedScene& posed = context.posed();
  const Selection& selection = context.selection;
  const bool reselected = selection.version() != subject_.selection;
  const bool edited = reselected || posed.scene() != subject_.scene;
  if (!edited && posed.time() == subject_.time) return subject_;
  if (reselected) reach_ = kInfinity;
  reach_stale_ = reach_stale_ || edited;
  subject_ = {posed.scene(), posed.time(), selection.version()};
  subject_.visible =
      std::ranges::any_of(selection.nodes(), [&posed](Id<scene::Node> node) { return posed.visible(node); });
  const Id<scene::Node> active = selection.active();
  if (selection.size() == 1 && posed.lights().contains(active) && posed.children(active).empty()) {
    subject_.light = world_light(posed, active);
    subject_.centre = subject_.light->position;
  } else if (selection.size() == 1 && is_label(context.node(active))) {
    subject_.label = label_to_world(posed, active);
  } else if (grab_ && grab_->drag) {
    // Finding the centre anew would visit every vertex in every frame.
    subject_.centre = grab_->drag->centre() + (grab_->cancelled ? dvec3(0) : grab_->drag->offset());
  } else if (subject_.visible) {
    subject_.centre = common_pivot(posed, selection.nodes());
  }
  return subject_;
}

std::optional<dvec3> Manipulator::aim(EditorContext& context) {
  const std::optional<scene::Light>& light = subject(context).light;
  if (!light || !light->is_aimed()) return std::nullopt;
  const Line axis{light->position, light->direction};
  if (!context.queries.pending() && std::exchange(reach_stale_, false)) {
    context.queries.ask([axis](const RayCaster& rays) { return rays.cast(axis.origin, axis.direction); },
                        [this](const RayCaster::Hit& hit) { reach_ = hit ? hit->distance : kInfinity; });
  }
  const dvec3 to_target = context.view().target() - axis.origin;
  const double reach = reach_ < kInfinity ? reach_ : dot(to_target, axis.direction);
  // Clear of the light's own icon, even inside a lampshade.
  return axis.at(
      std::max({reach, 0.2 * length(to_target), 0.05 * context.picture_size.y * context.length_step()}));
}

std::vector<Handle> Manipulator::handles(EditorContext& context, Tool tool) {
  const Subject& now = subject(context);
  if (takes_click(tool) || !now.visible || now.label) return {};
  const Projection view = context.view();
  const double size = em(kHandleSize);
  // If the tool does not apply to the selection, the move handles show instead.
  if (tool == Tool::kRotate && (!now.light || now.light->is_aimed()))
    return rotate_handles(view, now.centre, size);
  if (tool == Tool::kScale && !now.light) {
    const glm::dmat3 axes = scaling_axes(context);
    const std::array list = {axes[0], axes[1], axes[2]};
    const bool round = context.selection.size() == 1 && std::holds_alternative<scene::SphereInstance>(
                                                            context.node(context.selection.active()).content);
    return scale_handles(view, now.centre, size, std::span(list).first(round ? 0 : 3));
  }
  if (tool == Tool::kScale && now.light->kind != scene::Light::Kind::kPoint &&
      now.light->kind != scene::Light::Kind::kSun)
    return scale_handles(view, now.centre, size, {});
  return move_handles(view, now.centre, size);
}

Manipulator::Hover Manipulator::hover_at(EditorContext& context, Tool tool, dvec2 pointer) {
  if (takes_click(tool)) return {};
  if (const Subject& now = subject(context); now.label && now.visible) {
    const LabelPart part = LabelHandles(context, context.selection.active(), *now.label).part_at(pointer);
    if (part != LabelPart::kNothing) return {.label = part};
  }
  const std::vector<Handle> offered = handles(context, tool);
  const Projection view = context.view();
  const Id<scene::Node> light = light_at(context, view, pointer);
  const std::optional<std::size_t> found = handle_at(offered, pointer, em(kReach));
  // A light's icon is its own handle.
  if (found && !(light && subject_.light && offered[*found].kind == Handle::Kind::kFree))
    return {.handle = offered[*found]};
  if (light) return {.light = light};
  const std::optional<dvec3> target = aim(context);
  const std::optional<dvec2> ring = target ? view.project(*target) : std::nullopt;
  return {.aim = ring && distance(*ring, pointer) < em(1.5F * kReach)};
}

void Manipulator::grab(EditorContext& context, const Hover& hover, dvec2 pointer) {
  if (hover.label != LabelPart::kNothing) {
    grab_ = {.before = context.scene(),
             .subject = subject(context),
             .pointer = pointer,
             .on_handle = true,
             .part = hover.label,
             .start = pointer};
    grab_->frame.emplace(context, context.selection.active(), *subject_.label);
    return;
  }
  if (hover.light && !context.selection.contains(hover.light)) context.selection.select(hover.light);
  Grab grab{.before = context.scene(),
            .subject = subject(context),
            .axes = scaling_axes(context),
            .aim = aim(context).value_or(dvec3(0)),
            .pointer = pointer,
            .on_handle = hover.handle.has_value()};
  if (!grab.subject.light) grab.gesture.emplace(context.posed(), context.selection.nodes());
  if (!hover.aim)
    grab.drag.emplace(context.view(), hover.handle.value_or(Handle()), grab.subject.centre, em(kHandleSize),
                      pointer);
  grab_ = std::move(grab);
}

void Manipulator::aim_at_pointer(EditorContext& context) const {
  const Projection view = context.view();
  const Line ray = view.ray(grab_->pointer);
  const dvec3 in_the_air = ray.at(view.depth(grab_->aim) / dot(ray.direction, view.forward()));
  const vec2 point = grab_->pointer / view.size();
  context.queries.ask([point](const RayCaster& rays) { return rays.pick(point); },
                      [&context, in_the_air, node = context.selection.active()](const RayCaster::Hit& hit) {
                        if (!context.posed().lights().contains(node)) return;
                        scene::Light light = world_light(context.posed(), node);
                        light.direction =
                            kernels::unit_or_zero((hit ? dvec3(hit->position) : in_the_air) - light.position);
                        set_world_light(context.scene(), context.posed(), node, light);
                      });
}

void Manipulator::follow(EditorContext& context, dvec2 pointer, bool slipped, bool snap) {
  Grab& grab = *grab_;
  grab.cancelled = grab.cancelled || grab.subject.selection != context.selection.version();
  grab.moved = grab.moved || slipped || (grab.on_handle && pointer != grab.pointer);
  if (grab.cancelled || !grab.moved || (pointer == grab.pointer && snap == grab.snap)) return;
  grab.pointer = pointer;
  grab.snap = snap;
  if (grab.frame) return grab.frame->drag(context, grab.part, grab.start, pointer, snap);
  if (!grab.drag) return aim_at_pointer(context);
  grab.drag->move_to(pointer, snap);
  if (grab.gesture) return grab.gesture->apply(context.scene(), change_of(*grab.drag, grab.axes));
  set_world_light(context.scene(), context.posed(), context.selection.active(),
                  dragged(*grab.subject.light, *grab.drag, grab.aim));
}

bool Manipulator::release() {
  const bool clicked = grab_->on_handle && !grab_->moved && !grab_->cancelled;
  grab_.reset();
  subject_.scene = {};
  return clicked;
}

void Manipulator::cancel(EditorContext& context) {
  if (std::exchange(grab_->cancelled, true)) return;
  context.queries.forget();
  context.scene() = grab_->before;
}

void Manipulator::paint(EditorContext& context, Tool tool, const Painter& painter, const Hover& hover,
                        dvec2 pointer) {
  const Projection view = context.view();
  const std::optional<dvec3> target = aim(context);
  const bool dragging = grab_ && grab_->moved && !grab_->cancelled;
  const Drag* drag = dragging && grab_->drag ? &*grab_->drag : nullptr;
  if (subject_.light) draw_light_shape(view, painter, *subject_.light, target);
  if (drag != nullptr) painter.guide(view, *drag);
  draw_light_icons(context, view, painter, hover.light);
  if (subject_.label && subject_.visible) {
    LabelHandles(context, context.selection.active(), *subject_.label)
        .paint(painter, dragging ? grab_->part : hover.label, dragging, pointer);
  }

  for (const Handle& handle : handles(context, tool)) {
    if (subject_.light && handle.kind == Handle::Kind::kFree) continue;
    const bool held = drag != nullptr && same_handle(drag->handle(), handle);
    if (held || !dragging)
      painter.handle(handle, held || (hover.handle && same_handle(*hover.handle, handle)));
  }
  if (const std::optional<dvec2> ring = target ? view.project(*target) : std::nullopt;
      ring && !takes_click(tool)) {
    const bool held = dragging && drag == nullptr;
    painter.ring(held ? pointer : *ring, hover.aim || held ? 0.6F : 0.5F, kSelectedColor);
    painter.disc(held ? pointer : *ring, 0.16F, kSelectedColor);
  }

  const dvec2 beside = pointer + dvec2(em(1.5F), em(1.2F));
  if (drag != nullptr) painter.label(beside, readout(*drag));
  if (hover.light) painter.label(beside, display_name(context.node(hover.light)));
  if (hover.aim) painter.label(beside, "Drag to aim the light");
}

}  // namespace lucida::viewer::edit
