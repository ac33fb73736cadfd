#include "app/viewer/editor/light_icons.h"

#include <glm/trigonometric.hpp>

#include "app/viewer/editor/glyphs.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer::edit {
namespace {

/// Any more would bury the picture. The list still has them all.
constexpr std::size_t kMaxIcons = 100;
/// Bounds the time that finding them takes.
constexpr std::size_t kMaxTried = 2000;
/// Beyond this many lights, only the selected one is shown on the edge.
constexpr std::size_t kMaxEdgeIcons = 12;

bool is_in_picture(const Projection& view, const scene::Light& light) {
  const std::optional<dvec2> pixel = view.project(light.position);
  return pixel && *pixel == clamp(*pixel, dvec2(0), view.size());
}

struct Icon {
  Id<scene::Node> node;
  scene::Light light;
};

std::vector<Icon> light_icons(const EditorContext& context, const Projection& view) {
  const scene::PosedScene& posed = context.posed();
  const Id<scene::Node> active = context.selection.active();
  std::vector<Icon> icons;
  std::size_t tried = 0;
  for (const Id<scene::Node> node : posed.lights()) {
    if (icons.size() == kMaxIcons || ++tried > kMaxTried) break;
    const scene::Light light = world_light(posed, node);
    if (node != active && (posed.lights().size() <= kMaxEdgeIcons || is_in_picture(view, light)))
      icons.push_back({node, light});
  }
  if (posed.lights().contains(active)) icons.push_back({active, world_light(posed, active)});
  return icons;
}

}  // namespace

dvec2 icon_position(const Projection& view, const scene::Light& light) {
  const dvec2 middle = 0.5 * view.size();
  const std::optional<dvec2> pixel = view.project(light.position);
  if (is_in_picture(view, light)) return *pixel;
  dvec2 offset = pixel ? *pixel - middle : dvec2(view.to_view(light.position));
  if (offset == dvec2(0)) offset.y = 1;
  // Along the top it keeps below the tool bar.
  const dvec2 room = glm::max(middle - dvec2(em(1.7F), em(offset.y < 0 ? 4.3F : 1.7F)), 1.0);
  return middle + offset / std::max(std::abs(offset.x) / room.x, std::abs(offset.y) / room.y);
}

Id<scene::Node> light_at(const EditorContext& context, const Projection& view, dvec2 pointer) {
  Id<scene::Node> nearest;
  double least = em(kIconRadius + 0.15F);
  for (const auto& [node, light] : light_icons(context, view)) {
    const double gap = distance(icon_position(view, light), pointer);
    if (gap > least) continue;
    least = gap;
    nearest = node;
  }
  return nearest;
}

void draw_light_icons(const EditorContext& context, const Projection& view, const Painter& painter,
                      Id<scene::Node> hovered) {
  for (const auto& [node, light] : light_icons(context, view)) {
    const dvec2 at = icon_position(view, light);
    const bool selected = context.selection.covers(context.scene(), node);
    const ImU32 color = selected ? kSelectedColor : faded(kPlainColor, node == hovered ? 1 : 0.8F);
    painter.disc(at, kIconRadius, IM_COL32(22, 24, 28, 215));
    if (selected || node == hovered) painter.ring(at, kIconRadius, color);
    draw_glyph(light_glyph(light.kind), painter.on_screen(at),
               context.posed().visible(node) ? color : faded(color, 0.35F));
    if (is_in_picture(view, light)) continue;
    const dvec2 outwards = static_cast<double>(em(1)) * normalize(at - 0.5 * view.size());
    const dvec2 across(-outwards.y, outwards.x);
    painter.line(std::array{at + 1.05 * outwards + 0.25 * across, at + 1.3 * outwards,
                            at + 1.05 * outwards - 0.25 * across},
                 color);
  }
}

void draw_light_shape(const Projection& view, const Painter& painter, const scene::Light& light,
                      std::optional<dvec3> aim) {
  const ImU32 color = faded(kSelectedColor, 0.75F);
  const dvec3 position = light.position;
  if (light.kind == scene::Light::Kind::kSoft) {
    const dvec3 sight = view.sight(position);
    painter.arc(view, position, sight, static_cast<double>(light.radius) * perpendiculars(sight)[0], 360,
                color);
  }
  if (light.is_panel()) {
    const dvec3 across = light.width_axis() * light.half_extent().x;
    const dvec3 along = cross(light.direction, light.width_axis()) * light.half_extent().y;
    const std::array corners = {across + along, along - across, -across - along, across - along};
    if (light.kind == scene::Light::Kind::kDisc)
      painter.arc(view, position, light.direction, across, 360, color);
    for (std::size_t i = 0; i < corners.size() && light.kind == scene::Light::Kind::kRectangle; ++i)
      painter.line(view, position + corners[i], position + corners[(i + 1) % corners.size()], color);
  }
  if (!aim) return;
  painter.line(view, position, *aim, color);
  if (light.kind != scene::Light::Kind::kSpot) return;
  const dvec3 axis = light.direction;
  const double angle = glm::radians(light.outer_angle);
  const double reach = distance(position, *aim);
  const dvec3 centre = position + reach * std::cos(angle) * axis;
  for (const dvec3 side : perpendiculars(axis)) {
    for (const double sign : {-1.0, 1.0}) {
      painter.line(view, position, centre + sign * reach * std::sin(angle) * side, faded(color, 0.5F), 0.07F);
    }
  }
  painter.arc(view, centre, axis, reach * std::sin(angle) * perpendiculars(axis)[0], 360, color);
}

}  // namespace lucida::viewer::edit
