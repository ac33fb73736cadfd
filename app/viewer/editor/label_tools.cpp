#include "app/viewer/editor/label_tools.h"

#include <algorithm>

#include "app/scene/material_edits.h"
#include "app/viewer/editor/field_row.h"
#include "app/viewer/editor/picture_tile.h"

namespace lucida::viewer::edit {
namespace {

std::optional<scene::SurfacePoint> surface_point(const EditorContext& context, const RayCaster::Hit& hit) {
  const scene::Scene& scene = context.scene();
  if (!hit || scene.nodes.find(hit->node) == nullptr) return std::nullopt;
  const Id<scene::Node> node = is_label(scene.nodes[hit->node]) ? scene.nodes[hit->node].parent : hit->node;
  if (!node || !material_of(scene.nodes[node])) return std::nullopt;
  const bool from_behind = dot(dvec3(hit->normal), context.view().sight(hit->position)) > 0;
  return scene::SurfacePoint{node, hit->position, from_behind ? -hit->normal : hit->normal};
}

/// It fits well within both the object and the view.
void stick_label(EditorContext& context, const scene::SurfacePoint& point, const std::string& path) {
  if (context.scene().nodes.find(point.node) == nullptr) return;
  const Projection view = context.view();
  const vec3 extent = context.posed().bounds(point.node).extent();
  const float middle_side =
      std::max(std::min(extent.x, extent.y), std::min(std::max(extent.x, extent.y), extent.z));
  const auto view_height = static_cast<float>(view.size().y * view.pixel_size(view.depth(point.position)));
  const vec2 size = find_picture(context.scene(), path)->size();
  const float width = std::min(0.55F * middle_side, 0.3F * view_height) * std::min(1.0F, size.x / size.y);
  context.selection.select(add_label(context.scene(), context.posed(), point, path, width, ahead_of(view)));
}

/// The middle of the bounds may be a hole, so the search goes outwards from there.
void stick_on_selection(EditorContext& context, const std::string& path) {
  if (context.selection.empty()) return;
  const Projection view = context.view();
  const Bounds box = context.posed().bounds(context.selection.active());
  const dvec2 middle =
      box.empty() ? view.size() / 2.0 : view.project(box.centre()).value_or(view.size() / 2.0);
  const double reach =
      box.empty() ? 0 : std::min(box.radius() / view.pixel_size(view.depth(box.centre())), view.size().y);
  context.queries.ask(
      [middle, reach, size = view.size()](const RayCaster& rays) {
        constexpr int kTries = 48;
        constexpr double kGoldenAngle = 2.39996;
        std::vector<RayCaster::Hit> hits(kTries);
        for (int i = 0; i < kTries; ++i)
          hits[i] = rays.pick(
              (middle + reach * i / kTries * dvec2(std::cos(kGoldenAngle * i), std::sin(kGoldenAngle * i))) /
              size);
        return hits;
      },
      [&context, path](const std::vector<RayCaster::Hit>& hits) {
        for (const RayCaster::Hit& hit : hits) {
          const std::optional<scene::SurfacePoint> point = surface_point(context, hit);
          if (point && context.selection.covers(context.scene(), point->node))
            return stick_label(context, *point, path);
        }
        context.session.report("The selection is out of sight. Frame it (F), or drop the picture on it.");
      });
}

}  // namespace

void ask_surface(EditorContext& context, dvec2 pixel,
                 const std::function<void(const std::optional<scene::SurfacePoint>&)>& then) {
  context.queries.ask(
      [point = vec2(pixel / context.picture_size)](const RayCaster& rays) { return rays.pick(point); },
      [&context, then](const RayCaster::Hit& hit) { then(surface_point(context, hit)); });
}

void take_dropped_picture(EditorContext& context, const Region& picture) {
  if (context.pictures.offers_environment()) return;
  const std::optional<DroppedPicture> dropped = context.pictures.take_drop(picture);
  if (!dropped) return;
  const dvec2 pixel(dropped->at.x - picture.min.x, dropped->at.y - picture.min.y);
  ask_surface(context, pixel + 0.5,
              [&context, drop = *dropped](const std::optional<scene::SurfacePoint>& found) {
                if (!found) return context.set_param(&render::Settings::Background::source, drop.path);
                context.pictures.read(
                    drop.path, [&context, point = *found, shift = drop.shift](const std::string& path) {
                      if (!shift) return stick_label(context, point, path);
                      put_picture(context.scene(), {&point.node, 1}, kernels::kBaseColorMap, path);
                      if (context.scene().nodes.find(point.node) != nullptr)
                        context.selection.select(point.node);
                    });
              });
}

void browse_for_label(EditorContext& context) {
  context.pictures.browse([&context](const std::string& path) { stick_on_selection(context, path); });
}

void draw_label_fields(EditorContext& context, Id<scene::Node> node) {
  const scene::Label label = std::get<scene::Label>(context.node(node).content);
  const auto replace = [&context, node](const std::string& path) {
    if (context.scene().nodes.find(node) == nullptr) return;
    scene::Label now = std::get<scene::Label>(context.node(node).content);
    now.picture = path;
    set_label(context.scene(), node, now);
  };
  if (picture_tile(context, "", em(4.5F), {label.picture})) context.pictures.browse(replace);
  if (const std::optional<std::string> dropped = dropped_on_tile(context))
    context.pictures.read(*dropped, replace);
  tooltip(label.picture + "\nDrop another picture here, or click.");
  ImGui::SameLine();
  dim_paragraph("Drag the label to slide it over the surface, a corner to size it, or the knob to turn it.");
  draw_picture_problem(context.scene(), label.picture);

  const Form form("label");
  if (!form) return;
  const scene::Label base{.width = label.width};
  for (const Field<scene::Label>& field : scene::label_fields()) {
    const auto value =
        field.group.empty() ? field_row(field.spec, field.get(label), field.get(base)) : std::nullopt;
    if (!value) continue;
    for (const Id<scene::Node> id : context.selection.nodes()) {
      if (const auto* other = std::get_if<scene::Label>(&context.node(id).content))
        set_label(context.scene(), id, changed(*other, scene::label_fields(), {{field.spec.key, *value}}));
    }
  }
}

}  // namespace lucida::viewer::edit
