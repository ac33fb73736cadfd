#include "app/cli/scene_report.h"

#include "app/project/inputs.h"
#include "app/render/scene_defaults.h"

namespace lucida::cli {
namespace {

/// A longer path loses its first names, or a chain of nodes would take memory by the square of its length.
constexpr std::size_t kLongestNodePath = 1024;

std::string child_path(const std::string& parent, const std::string& name) {
  if (parent.size() <= kLongestNodePath) return parent + "/" + name;
  const std::size_t slash = parent.find('/', parent.size() - kLongestNodePath);
  return "..." + (slash == std::string::npos ? "" : parent.substr(slash)) + "/" + name;
}

u64 own_triangles(const scene::PosedScene& posed, Id<scene::Node> id) {
  const auto* instance = std::get_if<scene::MeshInstance>(&posed.scene().nodes[id].content);
  return instance != nullptr && posed.visible(id) ? posed.scene().meshes[instance->mesh].triangles.size() : 0;
}

std::vector<NodeReport> node_reports(const scene::PosedScene& posed) {
  const scene::Scene& scene = posed.scene();
  const scene::Model* opened = scene.models.find({0});
  std::vector<NodeReport> rows;
  // Each node to come, with the row of its parent, or kNone.
  std::vector<std::pair<Id<scene::Node>, u32>> stack;
  const auto push_children = [&](Id<scene::Node> id, u32 row) {
    const std::span<const Id<scene::Node>> children = posed.children(id);
    for (auto child = children.rbegin(); child != children.rend(); ++child) stack.emplace_back(*child, row);
  };
  push_children({}, kNone);
  while (!stack.empty()) {
    auto [id, row] = stack.back();
    stack.pop_back();
    const scene::Node& node = scene.nodes[id];
    const bool unlisted = row == kNone ? opened != nullptr && id == opened->root : node.part;
    if (!unlisted) {
      rows.push_back({.name = node.name,
                      .path = row == kNone ? node.name : child_path(rows[row].path, node.name),
                      .depth = row == kNone ? 0 : rows[row].depth + 1,
                      .hidden = !posed.visible(id)});
      row = static_cast<u32>(rows.size() - 1);
    }
    if (row != kNone) rows[row].triangles += own_triangles(posed, id);
    push_children(id, row);
  }
  return rows;
}

void count_lights(const scene::PosedScene& posed, SceneReport& report) {
  for (const Id<scene::Node> id : posed.lights()) {
    const scene::Light light = world_light(posed, id);
    if (!posed.visible(id) || light.color * light.intensity == vec3(0)) continue;
    if (light.kind != scene::Light::Kind::kSoft) {
      ++(light.is_panel() ? report.area_lights : report.punctual_lights);
      continue;
    }
    ++report.spheres;
    ++report.materials;
    ++report.emitters;
    report.bounds.grow(vec3(light.position) - light.radius);
    report.bounds.grow(vec3(light.position) + light.radius);
  }
}

}  // namespace

SceneReport scene_report(const project::Document& document) {
  const scene::Scene& scene = document.scene;
  const scene::Time time = render::time_from(document.params);
  const scene::PosedScene posed(scene, time);
  const scene::Scene viewed = defaults_scene(document);
  SceneReport report{
      .source = document.source,
      .triangles = posed.triangles(),
      .meshes = scene.meshes.size(),
      .materials = scene.materials.size(),
      .images = scene.images.size(),
      .cameras = viewed == scene ? scene_cameras(posed) : scene_cameras(scene::PosedScene(viewed, time)),
      .bounds = posed.bounds(),
      .origin = scene.origin,
      .nodes = node_reports(posed),
      .warnings = scene_warnings(document)};
  scene.file_materials.for_each(
      [&report](Id<scene::NamedMaterial> /*id*/, const scene::NamedMaterial& named) {
        report.material_names.push_back(named.name);
      });
  scene.models.for_each([&report](Id<scene::Model> id, const scene::Model& model) {
    if (id.index == 0) report.variants = model.variants;
    report.points += model.points;
    report.clips.insert(report.clips.end(), model.clips.begin(), model.clips.end());
  });
  scene.nodes.for_each([&](Id<scene::Node> id, const scene::Node& node) {
    const Id<scene::NamedMaterial> material = material_of(node);
    if (!material || !posed.visible(id)) return;
    ++(std::holds_alternative<scene::MeshInstance>(node.content) ? report.instances : report.spheres);
    if (max_component(scene.materials[material].material.emission) > 0) ++report.emitters;
  });
  count_lights(posed, report);
  return report;
}

}  // namespace lucida::cli
