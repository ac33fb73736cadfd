// A scene's meshes and spheres on a Device, which are set one by one and committed together.
#pragma once

#include <map>

#include "kernels/storage/geometry_layout.h"

namespace lucida::kernels {

/// Whether a scene that has moved far from the layout's origin, and so is losing its precision, gets a new
/// layout.
enum class Origin { kFollow, kKeep };

class DeviceGeometry {
 public:
  explicit DeviceGeometry(Device device) : device_(std::move(device)) {}

  /// Ids are the caller's, and small. An empty Object erases.
  void set(u32 id, Object object);
  /// Uploads, deforms and refits what has changed. Returns true if it made a new layout, in which all is
  /// numbered anew. If it throws, this is of no further use.
  bool commit(Origin origin);
  /// From now on, objects that have moved or gone are not baked again, and a layout that has masked many is
  /// made afresh. That takes a moment, and pays over many pictures.
  void unbake_moved_objects() { unbakes_ = true; }

  // As of the last commit().
  GeometryLayout& layout() const { return *layout_; }
  /// Of all objects over their whole motion, not relative to the layout's origin. Never empty.
  Bounds bounds() const;
  /// The same by id.
  std::span<const Bounds> object_bounds() const { return object_bounds_; }
  /// All the kFaceFlags in use.
  u32 face_flags() const { return flags_.flags(); }
  bool has_moving_spheres() const { return moving_spheres_ > 0; }

 private:
  void count(const Object& object, int step);
  void note_move(u32 id, const Object& object);
  void keep_moved_instanced();
  void measure_new_meshes();
  void measure(std::span<const u32> ids, bool deformed);

  Device device_;
  /// By id.
  std::vector<Object> objects_;
  std::vector<Bounds> object_bounds_;
  /// Around each run of objects, so that an edit need not visit them all.
  std::vector<Bounds> block_bounds_;
  std::map<std::weak_ptr<const Mesh>, Bounds, std::owner_less<>> mesh_bounds_;
  std::vector<u32> pending_;
  bool unbakes_ = false;
  /// By id: the mesh that has moved or gone.
  std::map<u32, std::weak_ptr<const Mesh>> moved_;
  FlagCounts flags_;
  int moving_spheres_ = 0;
  std::unique_ptr<GeometryLayout> layout_;
};

}  // namespace lucida::kernels
