#include "app/io/gltf/primitives.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "app/io/gltf/compression.h"
#include "app/io/prepare/mesh_ops.h"

namespace lucida::io::gltf {
namespace {

constexpr u64 kPoints = 0;
constexpr u64 kTriangles = 4;
constexpr u64 kStrip = 5;
constexpr u64 kFan = 6;

std::vector<uvec3> assemble(const std::vector<u32>& index, u64 mode) {
  std::vector<uvec3> triangles;
  // Until its vertices are read, a point stands in as all three corners of a triangle.
  if (mode == kPoints) return {index.begin(), index.end()};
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
  MeshBuilder(const Document& document, const MeshPlan& plan)
      : document_(document),
        plan_(plan),
        attributes_(plan.primitive["attributes"]),
        compression_(plan.primitive.extension("KHR_draco_mesh_compression")) {
    if (compression_)
      draco_.emplace(compression_, document.view(compression_["bufferView"]), document.loading());
  }

  kernels::Mesh build(std::string& warning) {
    const Json position = attributes_["POSITION"];
    if (draco_) mesh_.positions = elements("POSITION").as<vec3>(position);
    vertex_count_ = draco_ ? mesh_.positions.size() : element_count(document_, position);
    read_triangles();
    if (!draco_) {
      // Many primitives may each use a little of one large accessor.
      used_ = compact_indices(mesh_.triangles);
      if (topology_of(plan_.primitive) == Topology::kPoints) mesh_.triangles = std::vector<uvec3>();
      mesh_.positions = elements("POSITION").as<vec3>(position);
    }
    mesh_.normals = attribute<vec3>("NORMAL");
    mesh_.tangents = attribute<vec4>("TANGENT");
    for (int i = 0; i < 2; ++i) mesh_.uvs[i] = attribute<vec2>(uv_name(i));
    if (attributes_["COLOR_0"]) mesh_.colors = colors(elements("COLOR_0"), attributes_["COLOR_0"], 1);
    if (plan_.morphs) read_targets(warning);
    if (plan_.joints > 0) read_influences();
    return std::move(mesh_);
  }

 private:
  std::string uv_name(int set) const { return "TEXCOORD_" + std::to_string(plan_.uv_sets[set]); }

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
    const Json indices = plan_.primitive["indices"];
    const u64 mode = plan_.primitive["mode"].integer(kTriangles);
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

  /// Empty if the target, or the mesh itself, lacks the attribute.
  template <class Offset, class T>
  std::vector<Offset> offsets(const std::vector<T>& values, const Json& accessor) const {
    if (!accessor || values.empty()) return {};
    if constexpr (std::is_same_v<Offset, vec4>) {
      return colors(vertex_elements(accessor), accessor, 0);
    } else {
      return per_vertex<Offset>(vertex_elements(accessor), accessor);
    }
  }

  kernels::MorphTarget read_target(const Json& target) const {
    return {.positions = offsets<vec3>(mesh_.positions, target["POSITION"]),
            .normals = offsets<vec3>(mesh_.normals, target["NORMAL"]),
            .tangents = offsets<vec3>(mesh_.tangents, target["TANGENT"]),
            .uvs = {offsets<vec2>(mesh_.uvs[0], target[uv_name(0)]),
                    offsets<vec2>(mesh_.uvs[1], target[uv_name(1)])},
            .colors = offsets<vec4>(mesh_.colors, target["COLOR_0"])};
  }

  void read_targets(std::string& warning) {
    const Json targets = plan_.primitive["targets"];
    for (std::size_t i = 0; i < targets.size(); ++i) {
      document_.loading().add_unpacked(kJsonValueCost + sizeof(kernels::MorphTarget));
      kernels::MorphTarget& target = mesh_.targets.emplace_back();
      try {
        target = read_target(targets.at(i));
      } catch (const Cancelled&) {
        throw;
      } catch (const Error& error) {
        warning = std::string("morph target left out: ") + error.what();
      }
    }
  }

  void read_influences() {
    std::size_t sets = 0;
    while (attributes_["JOINTS_" + std::to_string(sets)]) ++sets;
    const std::size_t vertices = mesh_.positions.size();
    const std::size_t width = 4 * sets;
    document_.loading().add_unpacked(vertices * width * sizeof(kernels::JointWeight));
    mesh_.influences.resize(vertices * width);
    for (std::size_t set = 0; set < sets; ++set) {
      const std::string joints_name = "JOINTS_" + std::to_string(set);
      const std::string weights_name = "WEIGHTS_" + std::to_string(set);
      const auto joints = attribute<vec4>(joints_name);
      const auto weights = per_vertex<vec4>(elements(weights_name), attributes_[weights_name]);
      for (std::size_t i = 0; i < vertices; ++i) {
        for (int c = 0; c < 4; ++c) {
          if (weights[i][c] == 0) continue;
          if (!(joints[i][c] >= 0 && joints[i][c] < static_cast<double>(plan_.joints)))
            attributes_[joints_name].fail("names a joint that the skin lacks");
          mesh_.influences[i * width + 4 * set + c] = {static_cast<u32>(joints[i][c]), weights[i][c]};
        }
      }
    }
    // Quantization leaves their sum a little off 1.
    for (std::size_t i = 0; i < vertices; ++i)
      normalize_weights(std::span(mesh_.influences).subspan(i * width, width), 0);
  }

  const Document& document_;
  const MeshPlan& plan_;
  Json attributes_;
  Json compression_;
  std::optional<DracoMesh> draco_;
  /// Of the accessors. Without Draco, only the vertices in `used_` are read.
  u64 vertex_count_ = 0;
  std::vector<u32> used_;
  kernels::Mesh mesh_;
};

}  // namespace

Topology topology_of(const Json& primitive) {
  const u64 mode = primitive["mode"].integer(kTriangles);
  if (mode > kFan) primitive["mode"].fail("should be from 0 to 6");
  if (!primitive["attributes"]["POSITION"]) return Topology::kNone;
  if (mode == kPoints && !primitive.extension("KHR_draco_mesh_compression")) return Topology::kPoints;
  return mode >= kTriangles ? Topology::kTriangles : Topology::kNone;
}

u64 declared_corners(const Document& document, const Json& primitive) {
  if (primitive.extension("KHR_draco_mesh_compression")) return 0;
  const Json indices = primitive["indices"];
  return element_count(document, indices ? indices : primitive["attributes"]["POSITION"]);
}

u64 declared_triangles(const Document& document, const Json& primitive) {
  const u64 corners = declared_corners(document, primitive);
  return primitive["mode"].integer(kTriangles) == kTriangles ? corners / 3 : std::max<u64>(corners, 2) - 2;
}

kernels::Mesh build_mesh(const Document& document, const MeshPlan& plan, std::string& warning) {
  return MeshBuilder(document, plan).build(warning);
}

}  // namespace lucida::io::gltf
