#include "app/lab/live/ray_scene.h"

#include <bit>
#include <map>

#include "kernels/accel/hploc_build.h"
#include "kernels/core/error.h"
#include "kernels/storage/objects.h"

namespace lucida::lab::live {
namespace {

namespace data = lucida_picture_data;

static_assert(sizeof(data::Node) == sizeof(kernels::WideNode));
static_assert(sizeof(data::Primitive) == sizeof(kernels::LeafPrimitive));

enum SceneBlob { kVertices, kNormals, kFaces, kMeshRanges, kObjects, kObjectBoxes };

class SceneGatherer {
 public:
  explicit SceneGatherer(const scene::PosedScene& posed) : posed_(posed) {}

  Message gather() {
    posed_.scene().nodes.for_each([this](Id<scene::Node> id, const scene::Node& node) {
      if (posed_.visible(id) && material_of(node)) add_node(id, node);
    });
    return {{{"job", "scene"}, {"size", extent_.empty() ? 0 : length(extent_.extent())}},
            {blob_of<kernels::Vertex>(vertices_), blob_of<vec3>(normals_), blob_of<kernels::Face>(faces_),
             blob_of<kernels::FaceRange>(ranges_), blob_of<data::Object>(objects_),
             blob_of<kernels::BinaryNode>(leaves_)}};
  }

 private:
  u32 add_mesh(const kernels::Mesh& mesh, const std::vector<vec3>& positions, bool smooth) {
    if (faces_.size() + mesh.triangles.size() > kernels::kMaxFaces)
      throw Error("the scene has too many triangles for a picture kernel");
    const auto first = static_cast<u32>(vertices_.size());
    Bounds& box = boxes_.emplace_back();
    for (std::size_t i = 0; i < positions.size(); ++i) {
      vertices_.push_back({positions[i]});
      normals_.push_back(smooth ? mesh.normals[i] : vec3(0));
      box.grow(positions[i]);
    }
    ranges_.push_back({static_cast<u32>(faces_.size()), static_cast<u32>(mesh.triangles.size())});
    for (const uvec3& triangle : mesh.triangles) faces_.push_back({triangle + first});
    return static_cast<u32>(ranges_.size() - 1);
  }

  u32 mesh_of(Id<scene::Node> id, Id<kernels::Mesh> mesh_id) {
    const kernels::Mesh& mesh = posed_.scene().meshes[mesh_id];
    if (posed_.deforms(id)) return add_mesh(mesh, deformed_positions(mesh, posed_.deformation(id)), false);
    if (!shared_.contains(mesh_id.index))
      shared_[mesh_id.index] = add_mesh(mesh, mesh.positions, !mesh.normals.empty());
    return shared_[mesh_id.index];
  }

  void add_node(Id<scene::Node> id, const scene::Node& node) {
    glm::dmat4 world = posed_.world(id);
    u32 root = data::kUnitSphere;
    if (const auto* instance = std::get_if<scene::MeshInstance>(&node.content)) {
      if (posed_.scene().meshes[instance->mesh].triangles.empty()) return;
      root = mesh_of(id, instance->mesh);
    } else {
      const glm::dvec4 centre = world[3];
      world = glm::dmat4(std::get<scene::SphereInstance>(node.content).radius * length(world[0]));
      world[3] = centre;
    }
    const kernels::Affine to_mesh = kernels::top_rows(inverse(world));
    if (!std::isfinite(length(to_mesh.point(vec3(1))))) return;
    const kernels::Material& material = posed_.scene().materials[material_of(node)].material;
    const Bounds box = transformed_bounds(
        kernels::top_rows(world), root == data::kUnitSphere ? Bounds{vec3(-1), vec3(1)} : boxes_[root]);
    extent_.grow(box);
    leaves_.push_back({box, static_cast<u32>(objects_.size()) | kernels::kInstanceKind, kNone});
    const auto row = [&to_mesh](int i) { return std::bit_cast<float4>(to_mesh.rows[i]); };
    objects_.push_back({{row(0), row(1), row(2)},
                        std::bit_cast<float3>(material.base_color),
                        root,
                        std::bit_cast<float3>(material.emission)});
  }

  const scene::PosedScene& posed_;
  std::vector<kernels::Vertex> vertices_;
  std::vector<vec3> normals_;
  std::vector<kernels::Face> faces_;
  /// These two are by mesh.
  std::vector<kernels::FaceRange> ranges_;
  std::vector<Bounds> boxes_;
  std::map<u32, u32> shared_;
  std::vector<data::Object> objects_;
  std::vector<kernels::BinaryNode> leaves_;
  Bounds extent_;
};

data::Tree tree_view(const kernels::WideBvhSet& trees) {
  return {reinterpret_cast<const data::Node*>(trees.nodes.data()),
          reinterpret_cast<const data::Primitive*>(trees.primitives.data())};
}

}  // namespace

Message scene_message(const scene::PosedScene& posed) { return SceneGatherer(posed).gather(); }

RayScene::RayScene(const Device& device, const Message& scene)
    : faces_(device, elements_of<kernels::Face>(scene.blobs.at(kFaces))),
      normals_(device, elements_of<float3>(scene.blobs.at(kNormals))),
      objects_(device, elements_of<data::Object>(scene.blobs.at(kObjects))),
      size_(scene.fields.at("size")) {
  const Buffer<kernels::Vertex> vertices(device, elements_of<kernels::Vertex>(scene.blobs.at(kVertices)));
  const auto ranges = elements_of<kernels::FaceRange>(scene.blobs.at(kMeshRanges));
  const auto leaves = elements_of<kernels::BinaryNode>(scene.blobs.at(kObjectBoxes));
  if (!ranges.empty())
    mesh_trees_ = kernels::build_hploc(device, {vertices.data(), faces_.data()}, ranges, 0);
  if (!leaves.empty()) object_tree_ = kernels::build_hploc(device, leaves);
  device.synchronize();
}

std::vector<AllowedArray> RayScene::arrays() const {
  const auto all_of = [](const auto&... buffers) {
    return std::vector<AllowedArray>{{"", buffers.data(), buffers.bytes()}...};
  };
  return all_of(faces_, normals_, objects_, mesh_trees_.nodes, mesh_trees_.primitives, object_tree_.nodes,
                object_tree_.primitives);
}

data::Scene RayScene::view() const {
  return {tree_view(object_tree_), tree_view(mesh_trees_),
          objects_.data(),         reinterpret_cast<const uint4*>(faces_.data()),
          normals_.data(),         size_};
}

}  // namespace lucida::lab::live
