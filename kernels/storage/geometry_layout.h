// Decides how objects are stored, and keeps the arrays and trees in step with them.
#pragma once

#include <optional>
#include <unordered_map>

#include "kernels/accel/accelerator.h"
#include "kernels/geometry/scene_view.h"
#include "kernels/storage/deformer.h"
#include "kernels/storage/mesh_storage.h"
#include "kernels/storage/object_ids.h"
#include "kernels/storage/objects.h"

namespace lucida::kernels {

/// It starts by baking each mesh that is used once and stands still: moving it into world space, where one
/// tree over all of them traces fastest. A baked mesh that is later moved or erased is masked in that tree,
/// and an instance takes it from where it was baked to where it is. Other meshes are stored once as they are,
/// and one that deforms once for each object. Such an object keeps its tree when it gets a mesh that differs
/// only in what deforming writes.
class GeometryLayout {
 public:
  /// `objects` are by id. `origin` is subtracted from every position.
  GeometryLayout(const Device& device, std::span<const Object> objects, vec3 origin);

  /// Follows the objects with these ids. Returns false, and is of no further use, if they bring new meshes
  /// and most of the layout would then be new or unused. A fresh one costs little more then, and traces
  /// faster.
  bool update(std::span<const Object> objects, std::span<const u32> ids);

  Accelerator& accelerator() const { return *accelerator_; }
  vec3 origin() const { return origin_; }
  /// Its geometry and attributes are set, and nothing else.
  SceneView view() const;
  /// The same in host memory, with the vertices of these objects as they are now deformed.
  SceneView host_view(std::span<const u32> deformed_ids);
  ObjectIds ids() const;
  /// The share of the world's tree that is masked, and that rays search for nothing.
  double masked_share() const;
  /// Nothing if there is no such object, or it has no area.
  std::optional<StoredObject> find(u32 id) const;
  /// Of an object that deforms, in its own coordinates.
  const Bounds& deformed_bounds(u32 id) const { return geometry_.host().blases[slots_[id].blas].bounds; }

 private:
  /// What a BLAS holds.
  struct Stored {
    std::shared_ptr<const Mesh> mesh;
    /// Its faces' tags, but for kSmoothFace.
    u32 tag = 0;
    u32 users = 0;
    FlagCounts flags;
    /// The pose that its vertices are in, if it deforms.
    std::shared_ptr<const Deformation> deformation;
    /// Its vertices are still those of an earlier `mesh`, which had the same faces.
    bool reshaped = false;
  };
  /// The first BLASes are baked, and have one of these too.
  struct Baked {
    glm::mat4 transform;
    u32 material;
    /// Its object is still there.
    bool at_home;
  };
  /// What an id has been given. It keeps that when its object is erased, since undo may bring that back.
  struct Slot {
    u32 blas = kNone;
    u32 instance = kNone;
    u32 sphere = kNone;
    /// It is counted among the users of `blas`, with these flags.
    bool using_blas = false;
    u32 face_flags = 0;
  };

  glm::dmat4 shifted(const glm::mat4& transform) const;
  void bake(std::span<const Object> objects, std::vector<MeshCopy>& copies);
  u32 blas_for(u32 id, const MeshObject& object, std::vector<MeshCopy>& copies);
  void release(u32 id);
  void claim(u32 id, const MeshObject& object, std::vector<MeshCopy>& copies);
  void store(std::span<const MeshCopy> copies);
  void deform(std::span<const Object> objects, std::span<const u32> ids);
  void place_mesh(u32 id, const MeshObject* object);
  void place_sphere(u32 id, const Sphere* sphere);
  void place(std::span<const Object> objects, std::span<const u32> ids);
  void retag(u32 blas);
  bool is_home(u32 id) const;

  Device device_;
  vec3 origin_;
  MirroredGeometry geometry_;
  VertexAttributes attributes_;
  std::vector<Stored> stored_;
  std::vector<Baked> baked_;
  /// Of the meshes that are stored rigid.
  std::unordered_map<const Mesh*, u32> blas_of_mesh_;
  /// The faces of the BLASes that have users.
  std::size_t used_faces_ = 0;
  /// BLASes whose users have changed.
  std::vector<u32> touched_;
  std::vector<Slot> slots_;
  Mirrored<u32> instance_materials_;
  Mirrored<u32> instance_ids_;
  Mirrored<u32> sphere_ids_;
  Mirrored<BakedObject> baked_ids_;
  Deformer deformer_;
  std::unique_ptr<Accelerator> accelerator_;
};

}  // namespace lucida::kernels
