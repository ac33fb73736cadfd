#include "tests/app/io/models/samples.h"

#include "app/io/image/codecs.h"
#include "kernels/core/error.h"
#include "tests/support/scene_rules.h"

namespace lucida::test {

testing::AssertionResult close(std::span<const float> actual, const std::vector<double>& expected) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!(std::abs(actual[i] - expected[i]) < 2e-3)) {
      return testing::AssertionFailure()
             << "component " << i << " is " << actual[i] << ", not " << expected[i];
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string png(const Image8& image) { return std::string(as_text(io::encode_png(image))); }

std::vector<Id<scene::Node>> mesh_nodes(const scene::Scene& scene) {
  std::vector<Id<scene::Node>> ids;
  scene.nodes.for_each([&ids](Id<scene::Node> id, const scene::Node& node) {
    if (std::holds_alternative<scene::MeshInstance>(node.content)) ids.push_back(id);
  });
  return ids;
}

u64 triangle_count(const scene::Scene& scene) { return scene::PosedScene(scene).triangles(); }

namespace {

std::string outline_under(const scene::PosedScene& posed, Id<scene::Node> parent) {
  std::string text;
  for (const Id<scene::Node> id : posed.children(parent)) {
    const scene::Node& node = posed.scene().nodes[id];
    text += (text.empty() ? "" : " ") + (node.part ? "[" + node.name + "]" : node.name);
    if (!posed.children(id).empty()) text += "(" + outline_under(posed, id) + ")";
  }
  return text;
}

std::vector<glm::mat3> world_triangles(const scene::Scene& scene, int instance, const scene::Time& time) {
  const scene::PosedScene posed(scene, time);
  const Id<scene::Node> id = mesh_nodes(scene).at(instance);
  const kernels::Mesh& mesh = scene.meshes[std::get<scene::MeshInstance>(scene.nodes[id].content).mesh];
  std::vector<vec3> points = deformed_positions(mesh, posed.deformation(id));
  for (vec3& point : points) point = posed.world(id) * glm::dvec4(point, 1);
  std::vector<glm::mat3> triangles;
  triangles.reserve(mesh.triangles.size());
  for (const uvec3 t : mesh.triangles) triangles.emplace_back(points[t.x], points[t.y], points[t.z]);
  return triangles;
}

vec3 triangle_area(const glm::mat3& t) { return 0.5F * cross(t[1] - t[0], t[2] - t[0]); }

}  // namespace

std::string outline(const scene::Scene& scene) {
  return outline_under(scene::PosedScene(scene), scene.models[{0}].root);
}

vec3 corner(const scene::Scene& scene, int instance, int triangle, int which, const scene::Time& time) {
  return world_triangles(scene, instance, time).at(triangle)[which];
}

vec3 area_vector(const scene::Scene& scene, int instance) {
  vec3 sum(0);
  for (const glm::mat3& triangle : world_triangles(scene, instance, {})) sum += triangle_area(triangle);
  return sum;
}

float surface_area(const scene::Scene& scene) {
  float sum = 0;
  for (const glm::mat3& triangle : world_triangles(scene, 0, {})) sum += length(triangle_area(triangle));
  return sum;
}

scene::Scene SceneFiles::load(const std::string& name, const std::string& content,
                              const io::LoadOptions& options) const {
  const std::filesystem::path path = folder_.write(name, content);
  if (const char* seeds = std::getenv("LUCIDA_FUZZ_SEEDS")) {
    const std::string copy = std::to_string(std::hash<std::string>()(content)) + extension_of(path);
    write_file(std::filesystem::path(seeds) / copy, as_bytes(content));
  }
  scene::Scene scene = load_scene(path.string(), options);
  EXPECT_NO_THROW(check_scene(scene));
  return scene;
}

std::string SceneFiles::refusal(const std::string& name, const std::string& content,
                                const io::LoadOptions& options) const {
  try {
    load(name, content, options);
  } catch (const Error& error) {
    EXPECT_TRUE(contains(error.what(), name));
    return error.what();
  }
  return "no error";
}

void SceneFiles::expect_sound_or_refused(const std::string& name, const std::string& content) const {
  try {
    scene::PosedScene(load(name, content), {0.5}).bounds();
  } catch (const Error& error) {
    EXPECT_TRUE(contains(error.what(), name));
  }
}

const char* const kCollada = R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset><up_axis>Z_UP</up_axis></asset>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert><diffuse><color>1 0 0 1</color></diffuse>
</lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="red"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="pa" count="9">0 0 0 2 0 0 0 1 0</float_array>
<technique_common><accessor source="#pa" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_animations><animation id="lift">
<source id="t"><float_array id="ta" count="2">0 2</float_array><technique_common><accessor source="#ta" count="2">
<param name="TIME" type="float"/></accessor></technique_common></source>
<source id="z"><float_array id="za" count="2">3 5</float_array><technique_common><accessor source="#za" count="2">
<param name="Z" type="float"/></accessor></technique_common></source>
<sampler id="k"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#z"/></sampler>
<channel source="#k" target="n/place.Z"/></animation></library_animations>
<library_visual_scenes><visual_scene id="w"><node id="n"><translate sid="place">0 0 3</translate>
<instance_geometry url="#g"><bind_material><technique_common><instance_material symbol="s" target="#m"/>
</technique_common></bind_material></instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>)";

}  // namespace lucida::test
