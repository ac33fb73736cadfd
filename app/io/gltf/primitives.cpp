#include "app/io/gltf/primitives.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "app/io/gltf/compression.h"
#include "app/io/prepare/mesh_ops.h"

namespace lucida::gltf {
namespace {

constexpr u64 kTriangles = 4;
constexpr u64 kStrip = 5;
constexpr u64 kFan = 6;

std::vector<uvec3> assemble(const std::vector<u32>& index, u64 mode) {
  std::vector<uvec3> triangles;
  const std::size_t step = mode == kTriangles ? 3 : 1;
  triangles.reserve(index.size() / step);
  for (std::size_t i = 0; i + 2 < index.size(); i += step) {
    if (mode == kFan) {
      triangles.emplace_back(index[i + 1], index[i + 2], index[0]);
    } else if (mode == kStrip && i % 2 == 1) {
      triangles.emplace_back(index[i], index[i + 2], index[i + 1]);
    } else {
      triangles.emplace_back(index[i], index[i + 1], index[i + 2]);
    }
  }
  return triangles;
}

class MeshBuilder {
 public:
  MeshBuilder(const Document& document, const MeshRecipe& recipe)
      : document_(document),
        recipe_(recipe),
        attributes_(recipe.primitive["attributes"]),
        compression_(recipe.primitive.extension("KHR_draco_mesh_compression")) {
    if (compression_)
      draco_.emplace(compression_, document.view(compression_["bufferView"]), document.loading());
  }

  Mesh build() {
    const Json position = attributes_["POSITION"];
    if (draco_) mesh_.positions = elements("POSITION").as<vec3>(position);
    vertex_count_ = draco_ ? mesh_.positions.size() : element_count(document_, position);
    read_triangles();
    if (!draco_) {
      // Many primitives may each use a little of one large accessor.
      used_ = compact_indices(mesh_.triangles);
      mesh_.positions = elements("POSITION").as<vec3>(position);
    }
    mesh_.normals = attribute<vec3>("NORMAL");
    mesh_.tangents = attribute<vec4>("TANGENT");
    for (int i = 0; i < 2; ++i) mesh_.uvs[i] = attribute<vec2>(uv_name(i));
    if (attributes_["COLOR_0"]) mesh_.colors = colors(elements("COLOR_0"), attributes_["COLOR_0"], 1);
    morph();
    if (!recipe_.joints.empty()) skin();
    return std::move(mesh_);
  }

 private:
  std::string uv_name(int set) const { return "TEXCOORD_" + std::to_string(recipe_.uv_sets[set]); }

  Elements vertex_elements(const Json& accessor) const {
    if (element_count(document_, accessor) != vertex_count_) accessor.fail("has another count than POSITION");
    return read_elements(document_, accessor, draco_ ? Rows() : Rows(used_));
  }

  Elements elements(const std::string& name) const {
    const Json id = compression_["attributes"][name];
    if (!id && name == "POSITION" && draco_) return read_elements(document_, attributes_[name]);
    if (!id) return vertex_elements(attributes_[name]);
    return draco_->attribute(
        id, attributes_[name].element_of(document_["accessors"])["normalized"].boolean(false));
  }

  template <class T>
  std::vector<T> per_vertex(const Elements& source, const Json& place) const {
    if (source.count() != mesh_.positions.size()) place.fail("has another count than POSITION");
    return source.as<T>(place);
  }

  template <class T>
  std::vector<T> attribute(const std::string& name) const {
    return attributes_[name] ? per_vertex<T>(elements(name), attributes_[name]) : std::vector<T>();
  }

  std::vector<vec4> colors(const Elements& source, const Json& place, float default_alpha) const {
    if (source.width != 3) return per_vertex<vec4>(source, place);
    std::vector<vec4> rgba;
    for (const vec3 rgb : per_vertex<vec3>(source, place)) rgba.emplace_back(rgb, default_alpha);
    return rgba;
  }

  void read_triangles() {
    const Json indices = recipe_.primitive["indices"];
    const u64 mode = recipe_.primitive["mode"].integer(kTriangles);
    if (draco_) {
      mesh_.triangles = draco_->triangles();
    } else if (indices) {
      mesh_.triangles = assemble(read_indices(document_, indices), mode);
    } else {
      std::vector<u32> in_order(vertex_count_);
      std::iota(in_order.begin(), in_order.end(), 0);
      mesh_.triangles = assemble(in_order, mode);
    }
    u32 highest = 0;
    for (const uvec3 t : mesh_.triangles) highest = std::max({highest, t.x, t.y, t.z});
    if (!mesh_.triangles.empty() && highest >= vertex_count_) {
      indices.fail("names vertex " + std::to_string(highest) + ", but there are only " +
                   std::to_string(vertex_count_));
    }
  }

  template <class Offset, class T>
  void displace(std::vector<T>& values, const Json& target, float weight) const {
    if (!target || values.empty()) return;
    const Elements source = vertex_elements(target);
    std::vector<Offset> offsets;
    if constexpr (std::is_same_v<Offset, vec4>) {
      offsets = colors(source, target, 0);
    } else {
      offsets = per_vertex<Offset>(source, target);
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      for (int c = 0; c < Offset::length(); ++c) values[i][c] += weight * offsets[i][c];
    }
  }

  void morph() {
    for (std::size_t i = 0; i < recipe_.morph_weights.size(); ++i) {
      const float weight = recipe_.morph_weights[i];
      if (weight == 0) continue;
      const Json target = recipe_.primitive["targets"].at(i);
      displace<vec3>(mesh_.positions, target["POSITION"], weight);
      displace<vec3>(mesh_.normals, target["NORMAL"], weight);
      displace<vec3>(mesh_.tangents, target["TANGENT"], weight);
      displace<vec4>(mesh_.colors, target["COLOR_0"], weight);
      for (int set = 0; set < 2; ++set) displace<vec2>(mesh_.uvs[set], target[uv_name(set)], weight);
    }
  }

  void skin() {
    document_.loading().add_unpacked(mesh_.positions.size() * sizeof(glm::mat4));
    std::vector<glm::mat4> matrices(mesh_.positions.size(), glm::mat4(0));
    for (int set = 0; attributes_["JOINTS_" + std::to_string(set)]; ++set) {
      const std::string joints_name = "JOINTS_" + std::to_string(set);
      const std::string weights_name = "WEIGHTS_" + std::to_string(set);
      const auto joints = attribute<vec4>(joints_name);
      const auto weights = per_vertex<vec4>(elements(weights_name), attributes_[weights_name]);
      for (std::size_t i = 0; i < matrices.size(); ++i) {
        for (int c = 0; c < 4; ++c) {
          if (weights[i][c] == 0) continue;
          if (!(joints[i][c] >= 0 && joints[i][c] < static_cast<float>(recipe_.joints.size()))) {
            attributes_[joints_name].fail("names a joint that the skin lacks");
          }
          matrices[i] += weights[i][c] * recipe_.joints[static_cast<std::size_t>(joints[i][c])];
        }
      }
    }
    // The last entry is the sum of the weights, which quantization leaves a little off 1.
    for (glm::mat4& matrix : matrices) matrix = matrix[3][3] > 0 ? matrix / matrix[3][3] : recipe_.joints[0];
    transform_vertices(mesh_, matrices);
  }

  const Document& document_;
  const MeshRecipe& recipe_;
  Json attributes_;
  Json compression_;
  std::optional<DracoMesh> draco_;
  /// Of the accessors. Without Draco, only the vertices in `used_` are read.
  u64 vertex_count_ = 0;
  std::vector<u32> used_;
  Mesh mesh_;
};

}  // namespace

bool has_triangles(const Json& primitive) {
  const u64 mode = primitive["mode"].integer(kTriangles);
  if (mode > kFan) primitive["mode"].fail("should be from 0 to 6");
  return mode >= kTriangles && primitive["attributes"]["POSITION"];
}

u64 declared_triangles(const Document& document, const Json& primitive) {
  if (primitive.extension("KHR_draco_mesh_compression")) return 0;
  const Json indices = primitive["indices"];
  const u64 corners = element_count(document, indices ? indices : primitive["attributes"]["POSITION"]);
  return primitive["mode"].integer(kTriangles) == kTriangles ? corners / 3 : std::max<u64>(corners, 2) - 2;
}

Mesh build_mesh(const Document& document, const MeshRecipe& recipe) {
  return MeshBuilder(document, recipe).build();
}

}  // namespace lucida::gltf
