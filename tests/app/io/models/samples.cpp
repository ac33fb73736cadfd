#include "tests/app/io/models/samples.h"

#include <algorithm>

#include "app/io/image/codecs.h"
#include "kernels/core/error.h"

namespace lucida::test {
namespace {

std::string array_of(const std::vector<std::string>& objects) {
  std::string json;
  for (const std::string& fields : objects) json += (json.empty() ? "{" : ",{") + fields + "}";
  return "[" + json + "]";
}

}  // namespace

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

std::string png(const Image8& image) { return std::string(as_text(encode_png(image))); }

vec3 corner(const Scene& scene, int instance, int triangle, int which) {
  const SceneInstance& placed = scene.instances.at(instance);
  const Mesh& mesh = scene.meshes.at(placed.mesh);
  return placed.transform * vec4(mesh.positions.at(mesh.triangles.at(triangle)[which]), 1);
}

vec3 area_vector(const Scene& scene, int instance) {
  vec3 sum(0);
  const auto count = static_cast<int>(scene.meshes.at(scene.instances.at(instance).mesh).triangles.size());
  for (int t = 0; t < count; ++t) {
    const vec3 origin = corner(scene, instance, t, 0);
    sum += 0.5F * cross(corner(scene, instance, t, 1) - origin, corner(scene, instance, t, 2) - origin);
  }
  return sum;
}

float surface_area(const Scene& scene) {
  float sum = 0;
  for (int t = 0; t < std::ssize(scene.meshes.at(scene.instances.at(0).mesh).triangles); ++t) {
    const vec3 origin = corner(scene, 0, t, 0);
    sum += length(cross(corner(scene, 0, t, 1) - origin, corner(scene, 0, t, 2) - origin)) / 2;
  }
  return sum;
}

Scene SceneFiles::load(const std::string& name, const std::string& content,
                       const LoadOptions& options) const {
  const std::filesystem::path path = folder_.write(name, content);
  if (const char* seeds = std::getenv("LUCIDA_FUZZ_SEEDS")) {
    const std::string copy = std::to_string(std::hash<std::string>()(content)) + extension_of(path);
    write_file(std::filesystem::path(seeds) / copy, as_bytes(content));
  }
  return load_scene(path.string(), options);
}

std::string SceneFiles::refusal(const std::string& name, const std::string& content,
                                const LoadOptions& options) const {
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
    for (const Mesh& mesh : load(name, content).meshes) {
      for (const uvec3 t : mesh.triangles) EXPECT_LT(std::max({t.x, t.y, t.z}), mesh.positions.size());
      for (const vec3 position : mesh.positions) EXPECT_TRUE(is_finite(position));
    }
  } catch (const Error& error) {
    EXPECT_TRUE(contains(error.what(), name));
  }
}

Gltf::Gltf() {
  floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
  set("asset", R"({"version":"2.0"})").set("scenes", R"([{"nodes":[0]}])").set("nodes", R"([{"mesh":0}])");
  primitive(R"("attributes":{"POSITION":0})");
}

std::string Gltf::view(const std::string& bytes, const std::string& fields) {
  views_.push_back(R"("buffer":0,"byteOffset":)" + std::to_string(buffer_.size()) + R"(,"byteLength":)" +
                   std::to_string(bytes.size()) + (fields.empty() ? "" : "," + fields));
  buffer_ += bytes + std::string(-bytes.size() % 4, '\0');
  return std::to_string(views_.size() - 1);
}

std::string Gltf::accessor(const std::string& fields) {
  accessors_.push_back(fields);
  return std::to_string(accessors_.size() - 1);
}

std::string Gltf::packed(const std::string& bytes, const std::string& fields) {
  return accessor(R"("bufferView":)" + view(bytes) + "," + fields);
}

std::string Gltf::floats(const std::string& type, const std::vector<float>& values) {
  const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
  return packed(bytes_of(values), R"("componentType":5126,"type":")" + type + R"(","count":)" +
                                      std::to_string(values.size() / width));
}

Gltf& Gltf::set(const std::string& key, const std::string& json) {
  members_[key] = json;
  return *this;
}

Gltf& Gltf::primitive(const std::string& fields) {
  return set("meshes", R"([{"primitives":[{)" + fields + "}]}]");
}

std::string Gltf::text(const std::string& uri) const {
  std::string json = R"({"buffers":[{"byteLength":)" + std::to_string(buffer_.size()) +
                     (uri.empty() ? "" : R"(,"uri":")" + uri + '"') + R"(}],"bufferViews":)" +
                     array_of(views_) + R"(,"accessors":)" + array_of(accessors_);
  for (const auto& [key, value] : members_) json.append(",\"").append(key).append("\":").append(value);
  return json + "}";
}

std::string Gltf::glb() const {
  std::string json = text("");
  json.append(-json.size() % 4, ' ');
  const auto word = [](std::size_t value) { return bytes_of<u32>({static_cast<u32>(value)}); };
  return "glTF" + word(2) + word(28 + json.size() + buffer_.size()) + word(json.size()) + "JSON" + json +
         word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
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
