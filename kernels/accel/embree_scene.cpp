#include "kernels/accel/embree_scene.h"

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include <embree4/rtcore.h>

#include "kernels/accel/intersect.h"
#include "kernels/core/error.h"
#include "kernels/exec/avx2.h"

namespace lucida::kernels {
namespace {

// Geometry ids in the scenes; instances follow.
constexpr u32 kFacesId = 0;
constexpr u32 kSpheresId = 1;
constexpr u32 kFirstInstanceId = 2;

/// A tree over this many instances is built in about a millisecond.
constexpr std::size_t kFewInstances = 1024;

using ScenePointer = std::shared_ptr<RTCSceneTy>;

void attach(const ScenePointer& scene, RTCGeometry geometry, u32 id) {
  rtcCommitGeometry(geometry);
  rtcAttachGeometryByID(scene.get(), geometry, id);
  rtcReleaseGeometry(geometry);
}

ScenePointer new_scene(RTCDevice device, RTCBuildQuality quality) {
  const bool refits = quality == RTC_BUILD_QUALITY_REFIT;
  ScenePointer scene(rtcNewScene(device), rtcReleaseScene);
  rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS |
                                    (refits ? RTC_SCENE_FLAG_DYNAMIC : RTC_SCENE_FLAG_NONE));
  // Only at its lowest quality does a scene keep a tree for each geometry, which it can then refit.
  rtcSetSceneBuildQuality(scene.get(), refits ? RTC_BUILD_QUALITY_LOW : quality);
  return scene;
}

ScenePointer scene_of_faces(RTCDevice device, const Geometry& geometry, FaceRange range,
                            RTCBuildQuality quality) {
  if (range.count == 0) return nullptr;
  ScenePointer scene = new_scene(device, quality);
  RTCGeometry faces = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcSetSharedGeometryBuffer(faces, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, geometry.vertices.data(), 0,
                             sizeof(Vertex), geometry.vertices.size());
  rtcSetSharedGeometryBuffer(faces, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, &geometry.faces[range.first],
                             0, sizeof(Face), range.count);
  if (quality == RTC_BUILD_QUALITY_REFIT) rtcSetGeometryBuildQuality(faces, quality);
  attach(scene, faces, kFacesId);
  rtcCommitScene(scene.get());
  return scene;
}

/// A little larger, for the rounding of may_meet().
Bounds scene_bounds(const ScenePointer& scene) {
  RTCBounds box;
  rtcGetSceneBounds(scene.get(), &box);
  const Bounds exact{{box.lower_x, box.lower_y, box.lower_z}, {box.upper_x, box.upper_y, box.upper_z}};
  if (exact.empty()) return {};
  const float margin = 1e-5F * max_component(glm::max(abs(exact.lo), abs(exact.hi)));
  return {exact.lo - margin, exact.hi + margin};
}

/// A call into Embree takes several times as long, even for a ray that meets nothing.
bool may_meet(const Bounds& box, const Ray& ray, float t_max) {
  float entry = 0;
  float exit = t_max;
  for (int axis = 0; axis < 3; ++axis) {
    const float inverse = 1 / copysignf(glm::max(fabsf(ray.direction[axis]), 1e-18F), ray.direction[axis]);
    const float low = (box.lo[axis] - ray.origin[axis]) * inverse;
    const float high = (box.hi[axis] - ray.origin[axis]) * inverse;
    entry = glm::max(entry, glm::min(low, high));
    exit = glm::min(exit, glm::max(low, high));
  }
  return entry <= exit * (1 + 1e-5F);
}

RTCRay embree_ray(const Ray& ray, float t_max) {
  const vec3 o = ray.origin;
  const vec3 d = ray.direction;
  return {o.x, o.y, o.z, 0, d.x, d.y, d.z, ray.time, t_max, kNone, 0, 0};
}

}  // namespace

bool EmbreeScene::Filter::stops(const Geometry& geometry, u32 mask, const Ray& ray,
                                const InstanceHit& candidate) const {
  const u32 tag = geometry.faces[candidate.hit.primitive].tag;
  return (tag & mask) == 0 && ((tag & flags) == 0 || accept(context, ray, candidate));
}

/// What Embree's callbacks need of one search. Embree hands them its base.
struct EmbreeScene::Query : RTCRayQueryContext {
  const Geometry& geometry;
  const Ray& ray;
  const Filter& filter;
  /// Faces with this bit are passed over.
  u32 mask;
  /// So are these instances, which are sorted.
  std::span<const u32> moved;
  /// The instance of each place in the searched tree; null if that is its index.
  const u32* places = nullptr;

  Query(const Geometry& searched, const Ray& cast, const Filter& test, u32 passed)
      : RTCRayQueryContext(), geometry(searched), ray(cast), filter(test), mask(passed) {
    rtcInitRayQueryContext(this);
  }

  Query& skipping(std::span<const u32> instances) {
    moved = instances;
    return *this;
  }
  Query& among(const std::vector<u32>& instances) {
    places = instances.data();
    return *this;
  }

  template <class Arguments>
  void configure(Arguments& arguments) {
    arguments.context = this;
    if ((filter.flags | mask) == 0 && moved.empty()) return;
    arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    arguments.filter = filter_face;
  }

  InstanceHit convert(const RTCHit& hit, float t) const {
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {{t, 0, 0, kNone}, kNone};
    if (hit.geomID == kSpheresId) return {{t, 0, 0, hit.primID | kSphereBit}, kNone};
    u32 instance = hit.instID[0] == RTC_INVALID_GEOMETRY_ID ? kNone : hit.instID[0] - kFirstInstanceId;
    if (places != nullptr) instance = places[instance];
    const FaceRange range =
        instance == kNone ? geometry.world : geometry.blases[geometry.instances[instance].blas].faces;
    return {{t, hit.u, hit.v, range.first + hit.primID}, instance};
  }

  /// A miss keeps `t_max` as its distance.
  InstanceHit closest(RTCScene scene, float t_max) {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    configure(arguments);
    RTCRayHit search{embree_ray(ray, t_max), {}};
    search.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene, &search, &arguments);
    return convert(search.hit, search.ray.tfar);
  }

  bool any(RTCScene scene) {
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    configure(arguments);
    RTCRay search = embree_ray(ray, ray.t_max);
    rtcOccluded1(scene, &search, &arguments);
    return search.tfar == -kInfinity;
  }

  // Rays are traced one at a time, so each callback's packet is a plain ray and hit.
  static void filter_face(const RTCFilterFunctionNArguments* arguments) {
    const auto& query = *static_cast<const Query*>(arguments->context);
    if (std::ranges::binary_search(query.moved, RTCHitN_instID(arguments->hit, 1, 0, 0) - kFirstInstanceId)) {
      arguments->valid[0] = 0;
      return;
    }
    const InstanceHit hit =
        query.convert(rtcGetHitFromHitN(arguments->hit, 1, 0), RTCRayN_tfar(arguments->ray, 1, 0));
    if (!query.filter.stops(query.geometry, query.mask, query.ray, hit)) arguments->valid[0] = 0;
  }

  static void bound_sphere(const RTCBoundsFunctionArguments* arguments) {
    const Bounds box =
        Geometry::world_bounds(static_cast<const Sphere*>(arguments->geometryUserPtr)[arguments->primID]);
    *arguments->bounds_o = {box.lo.x, box.lo.y, box.lo.z, 0, box.hi.x, box.hi.y, box.hi.z, 0};
  }

  template <class Arguments>
  static float sphere_distance(const Arguments* arguments) {
    const auto& query = *static_cast<const Query*>(arguments->context);
    return intersect_sphere(query.geometry.spheres[arguments->primID], query.ray);
  }

  static void hit_sphere(const RTCIntersectFunctionNArguments* arguments) {
    auto& [ray, hit] = *reinterpret_cast<RTCRayHit*>(arguments->rayhit);
    const float t = sphere_distance(arguments);
    if (!(t < ray.tfar)) return;
    ray.tfar = t;
    hit.geomID = kSpheresId;
    hit.primID = arguments->primID;
  }

  static void block_by_sphere(const RTCOccludedFunctionNArguments* arguments) {
    float& t_max = RTCRayN_tfar(arguments->ray, 1, 0);
    if (sphere_distance(arguments) < t_max) t_max = -kInfinity;
  }
};

EmbreeScene::EmbreeScene(const MirroredGeometry& geometry) : mirrored_(geometry), geometry_(geometry.host()) {
  RTCDevice device = rtcNewDevice(nullptr);
  if (device == nullptr)
    throw Error(std::string("Embree cannot start: ") + rtcGetDeviceLastErrorMessage(nullptr));
  device_.reset(device, rtcReleaseDevice);
  if (use_avx2()) {
    streamed_world_.emplace(device, geometry_);
  } else {
    world_ = scene_of_faces(device, geometry_, geometry_.world, RTC_BUILD_QUALITY_HIGH);
  }
  check();
  blases_.resize(geometry_.blases.size());
  settle_instances();
  build_recent();
}

void EmbreeScene::update(const GeometryChanges& changes) {
  blases_.resize(geometry_.blases.size());
  for (const u32 blas : changes.outgrown) blases_[blas].reset();
  for (const u32 blas : changes.blases) {
    if (!blases_[blas]) continue;
    RTCGeometry faces = rtcGetGeometry(blases_[blas].get(), kFacesId);
    rtcUpdateGeometryBuffer(faces, RTC_BUFFER_TYPE_VERTEX, 0);
    rtcCommitGeometry(faces);
    rtcCommitScene(blases_[blas].get());
  }
  if (changes.instances.empty() && changes.spheres.empty()) return;
  recent_instances_.insert(recent_instances_.end(), changes.instances.begin(), changes.instances.end());
  std::ranges::sort(recent_instances_);
  recent_instances_.erase(std::ranges::unique(recent_instances_).begin(), recent_instances_.end());
  if (recent_instances_.size() > std::max(kFewInstances, geometry_.instances.size() / 32)) settle_instances();
  build_recent();
}

void EmbreeScene::attach_instance(const ScenePointer& scene, u32 index, u32 place) {
  const Instance& instance = geometry_.instances[index];
  if (!instance.enabled()) return;
  const Blas& blas = geometry_.blases[instance.blas];
  ScenePointer& tree = blases_[instance.blas];
  // Someone is waiting for a mesh that has just been moved out of the world.
  const RTCBuildQuality quality = blas.deforms               ? RTC_BUILD_QUALITY_REFIT
                                  : geometry_.in_world(blas) ? RTC_BUILD_QUALITY_MEDIUM
                                                             : RTC_BUILD_QUALITY_HIGH;
  if (!tree) tree = scene_of_faces(device_.get(), geometry_, blas.faces, quality);
  if (!tree) return;
  RTCGeometry placed = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE);
  rtcSetGeometryInstancedScene(placed, tree.get());
  rtcSetGeometryTransform(placed, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, &instance.to_world);
  attach(scene, placed, kFirstInstanceId + place);
}

void EmbreeScene::settle_instances() {
  settled_.reset();
  recent_instances_.clear();
  const auto count = static_cast<u32>(geometry_.instances.size());
  if (count <= kFewInstances) {
    for (u32 index = 0; index < count; ++index) recent_instances_.push_back(index);
    return;
  }
  settled_ = new_scene(device_.get(), RTC_BUILD_QUALITY_MEDIUM);
  for (u32 index = 0; index < count; ++index) attach_instance(settled_, index, index);
  rtcCommitScene(settled_.get());
}

void EmbreeScene::build_recent() {
  recent_.reset();
  check();
  if (!mirrored_.has_objects() || (recent_instances_.empty() && geometry_.spheres.empty())) return;
  RTCDevice device = device_.get();
  ScenePointer objects = new_scene(device, RTC_BUILD_QUALITY_MEDIUM);
  for (u32 place = 0; place < recent_instances_.size(); ++place)
    attach_instance(objects, recent_instances_[place], place);
  if (!geometry_.spheres.empty()) {
    RTCGeometry spheres = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(spheres, geometry_.spheres.size());
    rtcSetGeometryUserData(spheres, const_cast<Sphere*>(geometry_.spheres.data()));
    rtcSetGeometryBoundsFunction(spheres, Query::bound_sphere, nullptr);
    rtcSetGeometryIntersectFunction(spheres, Query::hit_sphere);
    rtcSetGeometryOccludedFunction(spheres, Query::block_by_sphere);
    attach(objects, spheres, kSpheresId);
  }
  rtcCommitScene(objects.get());
  check();
  recent_ = std::move(objects);
  recent_bounds_ = scene_bounds(recent_);
}

void EmbreeScene::check() const {
  if (rtcGetDeviceError(device_.get()) != RTC_ERROR_NONE) {
    throw Error(std::string("Embree cannot build the scene: ") + rtcGetDeviceLastErrorMessage(device_.get()));
  }
}

void EmbreeScene::search_streams(StreamSearch search, std::span<const Ray> rays, const Filter& filter,
                                 Hit* hits) const {
  const auto stops = [&](const Ray& ray, const Hit& hit) {
    return filter.stops(geometry_, mask(), ray, {hit, kNone});
  };
  const StreamFilter test{&stops, [](const void* context, const Ray& ray, const Hit& hit) {
                            return (*static_cast<decltype(&stops)>(context))(ray, hit);
                          }};
  search(*streamed_world_, rays, (filter.flags | mask()) == 0 ? StreamFilter{} : test, hits);
}

void EmbreeScene::closest_hits(std::span<const Ray> rays, const Filter& filter, const HitQueue& found) const {
  if (streamed_world_) search_streams(stream_closest_hits, rays, filter, found.hits);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Ray& ray = rays[i];
    Hit& hit = found.hits[i];
    if (!streamed_world_) hit = {ray.t_max, 0, 0, kNone};
    if (found.instances != nullptr) found.instances[i] = kNone;
    const auto keep = [&](const InstanceHit& nearer) {
      if (nearer.hit.primitive == kNone) return;
      hit = nearer.hit;
      if (found.instances != nullptr) found.instances[i] = nearer.instance;
    };
    if (world_) keep(Query(geometry_, ray, filter, mask()).closest(world_.get(), hit.t));
    if (settled_)
      keep(Query(geometry_, ray, filter, 0).skipping(recent_instances_).closest(settled_.get(), hit.t));
    if (recent_ && may_meet(recent_bounds_, ray, hit.t))
      keep(Query(geometry_, ray, filter, 0).among(recent_instances_).closest(recent_.get(), hit.t));
  }
}

void EmbreeScene::any_hits(std::span<const Ray> rays, const Filter& filter,
                           std::span<bool, kMaxShadowRays> blocked) const {
  std::array<Hit, kMaxShadowRays> hits;
  if (streamed_world_) search_streams(stream_any_hits, rays, filter, hits.data());
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Ray& ray = rays[i];
    blocked[i] =
        (streamed_world_ && hits[i].primitive != kNone) ||
        (world_ && Query(geometry_, ray, filter, mask()).any(world_.get())) ||
        (settled_ && Query(geometry_, ray, filter, 0).skipping(recent_instances_).any(settled_.get())) ||
        (recent_ && may_meet(recent_bounds_, ray, ray.t_max) &&
         Query(geometry_, ray, filter, 0).among(recent_instances_).any(recent_.get()));
  }
}

}  // namespace lucida::kernels
