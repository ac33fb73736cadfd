// The CPU's ray searches, with Embree's trees. The world's faces have a faster tree where the processor
// allows.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kernels/accel/mirrored_geometry.h"
#include "kernels/accel/ray_queue.h"
#include "kernels/accel/stream_search.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace lucida::kernels {

class EmbreeScene {
 public:
  /// Decides whether a face with any of `flags` stops a ray.
  struct Filter {
    u32 flags = 0;
    const void* context = nullptr;
    bool (*accept)(const void* context, const Ray& ray, const InstanceHit& candidate) = nullptr;

    /// A face with a bit of `mask` never does.
    bool stops(const Geometry& geometry, u32 mask, const Ray& ray, const InstanceHit& candidate) const;
  };

  /// In one call of any_hits().
  static constexpr u32 kMaxShadowRays = 1024;

  /// `geometry` must outlive it.
  explicit EmbreeScene(const MirroredGeometry& geometry);

  void update(const GeometryChanges& changes);

  void closest_hits(std::span<const Ray> rays, const Filter& filter, const HitQueue& found) const;
  void any_hits(std::span<const Ray> rays, const Filter& filter,
                std::span<bool, kMaxShadowRays> blocked) const;

 private:
  struct Query;

  using ScenePointer = std::shared_ptr<RTCSceneTy>;
  using StreamSearch = decltype(&stream_any_hits);

  void check() const;
  void attach_instance(const ScenePointer& scene, u32 index, u32 place);
  void settle_instances();
  void build_recent();
  /// kMaskedFace if any face of the world has it.
  u32 mask() const { return mirrored_.has_masked_faces() ? kMaskedFace : 0; }
  void search_streams(StreamSearch search, std::span<const Ray> rays, const Filter& filter, Hit* hits) const;

  const MirroredGeometry& mirrored_;
  const Geometry& geometry_;
  std::shared_ptr<RTCDeviceTy> device_;
  /// If it is there, it takes the place of `world_`.
  std::optional<StreamBvh> streamed_world_;
  /// Each is null while there is nothing to put in it.
  ScenePointer world_;
  std::vector<ScenePointer> blases_;
  /// Embree cannot refit a tree over instances. So where they are many, that tree stays as it is, and those
  /// that have changed since are passed over in it. They are in a small second tree, with the spheres.
  ScenePointer settled_;
  ScenePointer recent_;
  Bounds recent_bounds_;
  /// Sorted. Embree knows them by their place here, since a build takes time for every id below the highest.
  std::vector<u32> recent_instances_;
};

}  // namespace lucida::kernels
