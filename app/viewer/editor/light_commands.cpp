#include "app/viewer/editor/light_commands.h"

#include "app/viewer/editor/geometry/placing.h"

namespace lucida::viewer::edit {
namespace {

/// A look's environment is a whole key light, and must give way to the user's.
constexpr double kFillStrength = 0.35;

auto reach_of(const RayCaster& rays) {
  return [&rays](const Line& ray) {
    const RayCaster::Hit hit = rays.cast(ray.origin, ray.direction);
    return hit ? hit->distance : kInfinity;
  };
}

/// What the render thread needs to suggest the next light.
auto suggestion(const EditorContext& context, scene::Light::Kind kind) {
  std::size_t added = 0;
  std::vector<scene::Light> file_lights;
  const scene::PosedScene& posed = context.posed();
  for (const Id<scene::Node> light : posed.lights()) {
    is_added(context.scene(), light) ? void(++added) : file_lights.push_back(world_light(posed, light));
  }
  for (scene::Light& light : file_lights)
    light.intensity *= static_cast<float>(context.params()[&render::Settings::Render::file_lights]);
  return [kind, added, file_lights, view = context.view()](const RayCaster& rays) {
    const RayCaster::Hit seen = rays.pick(vec2(0.5F));
    const double depth =
        std::min<double>(seen ? view.depth(seen->position) : kInfinity, view.depth(view.target()));
    return suggested_light(kind, added, view, depth, file_lights, reach_of(rays));
  };
}

void add_and_select(EditorContext& context, const scene::Light& light) {
  using Env = render::Settings::Env;
  Params& params = context.params();
  const render::Look look = params[&render::Settings::Scene::look];
  if (look == render::Look::kProduct && !params.is_set(&Env::source) && !params.is_set(&Env::strength))
    context.set_param(&Env::strength, kFillStrength * params[&Env::strength]);
  context.selection.select(add_light(context.scene(), context.posed(), light));
}

}  // namespace

void add_suggested_light(EditorContext& context, scene::Light::Kind kind, bool strip) {
  context.queries.ask(suggestion(context, kind), [&context, strip](scene::Light light) {
    if (strip) {
      light.width *= 0.2F;
      light.height *= 1.5F;
    }
    add_and_select(context, light);
  });
}

void place_highlight(EditorContext& context, vec2 point, const std::function<void()>& then) {
  const Id<scene::Node> node = context.selection.active();
  const bool selected = context.posed().lights().contains(node);
  context.queries.ask(
      [point, view = context.view(), suggest = suggestion(context, scene::Light::Kind::kRectangle),
       light = selected ? std::optional(world_light(context.posed(), node))
                        : std::nullopt](const RayCaster& rays) -> std::optional<scene::Light> {
        const RayCaster::Hit hit = rays.pick(point);
        if (!hit) return std::nullopt;
        return highlighting(light ? *light : suggest(rays), view.ray(dvec2(point) * view.size()).direction,
                            hit->position, hit->shading_normal, reach_of(rays));
      },
      [&context, node, selected, then](const std::optional<scene::Light>& light) {
        if (!light) return;
        if (!selected) {
          add_and_select(context, *light);
        } else if (context.posed().lights().contains(node)) {
          set_world_light(context.scene(), context.posed(), node, *light);
        }
        then();
      });
}

}  // namespace lucida::viewer::edit
