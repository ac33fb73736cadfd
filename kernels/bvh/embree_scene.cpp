#include "kernels/bvh/embree_scene.h"

#include <string>

#include <embree4/rtcore.h>

#include "kernels/bvh/intersect.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

// Geometry ids in the top scene; placements follow.
constexpr u32 kFacesId = 0;
constexpr u32 kBallsId = 1;
constexpr u32 kFirstPlacementId = 2;

using ScenePointer = std::shared_ptr<RTCSceneTy>;

void attach(const ScenePointer& scene, RTCGeometry geometry, u32 id) {
  rtcCommitGeometry(geometry);
  rtcAttachGeometryByID(scene.get(), geometry, id);
  rtcReleaseGeometry(geometry);
}

ScenePointer scene_of_faces(RTCDevice device, const Geometry& geometry, FaceRange range) {
  ScenePointer scene(rtcNewScene(device), rtcReleaseScene);
  rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS);
  rtcSetSceneBuildQuality(scene.get(), RTC_BUILD_QUALITY_HIGH);
  if (range.count == 0) return scene;
  RTCGeometry faces = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcSetSharedGeometryBuffer(faces, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, geometry.vertices.data(), 0,
                             sizeof(Vertex), geometry.vertices.size());
  rtcSetSharedGeometryBuffer(faces, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, &geometry.faces[range.first],
                             0, sizeof(Face), range.count);
  attach(scene, faces, kFacesId);
  return scene;
}

RTCGeometry place(RTCDevice device, const ScenePointer& shape, const Placement& placement) {
  RTCGeometry instance = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE);
  rtcSetGeometryInstancedScene(instance, shape.get());
  const u32 steps = placement.motion == vec3(0) ? 1 : 2;
  rtcSetGeometryTimeStepCount(instance, steps);
  Affine transform = placement.to_world;
  for (u32 step = 0; step < steps; ++step) {
    rtcSetGeometryTransform(instance, step, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, &transform);
    for (int axis = 0; axis < 3; ++axis) transform.rows[axis].w += placement.motion[axis];
  }
  return instance;
}

RTCRay embree_ray(const Ray& ray) {
  const vec3 o = ray.origin;
  const vec3 d = ray.direction;
  return {o.x, o.y, o.z, 0, d.x, d.y, d.z, ray.time, ray.t_max, kNone, 0, 0};
}

}  // namespace

/// What Embree's callbacks need of one search. Embree hands them its base.
struct EmbreeScene::Query : RTCRayQueryContext {
  const Geometry& geometry;
  const Ray& ray;
  const Filter& filter;

  Query(const Geometry& searched, const Ray& cast, const Filter& test)
      : RTCRayQueryContext(), geometry(searched), ray(cast), filter(test) {
    rtcInitRayQueryContext(this);
  }

  template <class Arguments>
  void configure(Arguments& arguments) {
    arguments.context = this;
    if (filter.flags == 0) return;
    arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    arguments.filter = filter_face;
  }

  PlacedHit convert(const RTCHit& hit, float t) const {
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {{t, 0, 0, kNone}, kNone};
    if (hit.geomID == kBallsId) return {{t, 0, 0, hit.primID | kSphereBit}, kNone};
    const u32 placement =
        hit.instID[0] == RTC_INVALID_GEOMETRY_ID ? kNone : hit.instID[0] - kFirstPlacementId;
    const FaceRange range =
        placement == kNone ? geometry.world : geometry.shapes[geometry.placements[placement].shape];
    return {{t, hit.u, hit.v, range.first + hit.primID}, placement};
  }

  // Rays are traced one at a time, so each callback's packet is a plain ray and hit.
  static void filter_face(const RTCFilterFunctionNArguments* arguments) {
    const auto& query = *static_cast<const Query*>(arguments->context);
    const PlacedHit hit =
        query.convert(rtcGetHitFromHitN(arguments->hit, 1, 0), RTCRayN_tfar(arguments->ray, 1, 0));
    if ((query.geometry.faces[hit.hit.primitive].tag & query.filter.flags) == 0) return;
    if (!query.filter.accept(query.filter.context, query.ray, hit)) arguments->valid[0] = 0;
  }

  static void bound_ball(const RTCBoundsFunctionArguments* arguments) {
    const Bounds box = swept_bounds(static_cast<const Ball*>(arguments->geometryUserPtr)[arguments->primID]);
    *arguments->bounds_o = {box.lo.x, box.lo.y, box.lo.z, 0, box.hi.x, box.hi.y, box.hi.z, 0};
  }

  template <class Arguments>
  static float ball_distance(const Arguments* arguments) {
    const auto& query = *static_cast<const Query*>(arguments->context);
    return intersect_ball(query.geometry.balls[arguments->primID], query.ray);
  }

  static void hit_ball(const RTCIntersectFunctionNArguments* arguments) {
    auto& [ray, hit] = *reinterpret_cast<RTCRayHit*>(arguments->rayhit);
    const float t = ball_distance(arguments);
    if (!(t < ray.tfar)) return;
    ray.tfar = t;
    hit.geomID = kBallsId;
    hit.primID = arguments->primID;
  }

  static void block_by_ball(const RTCOccludedFunctionNArguments* arguments) {
    float& t_max = RTCRayN_tfar(arguments->ray, 1, 0);
    if (ball_distance(arguments) < t_max) t_max = -kInfinity;
  }
};

EmbreeScene::EmbreeScene(Geometry geometry) : geometry_(std::move(geometry)) {
  RTCDevice device = rtcNewDevice(nullptr);
  if (device == nullptr)
    throw Error(std::string("Embree cannot start: ") + rtcGetDeviceLastErrorMessage(nullptr));
  device_.reset(device, rtcReleaseDevice);
  scene_ = scene_of_faces(device, geometry_, geometry_.world);

  std::vector<ScenePointer> shapes;
  for (const FaceRange range : geometry_.shapes) {
    rtcCommitScene(shapes.emplace_back(scene_of_faces(device, geometry_, range)).get());
  }
  u32 id = kFirstPlacementId;
  for (const Placement& placement : geometry_.placements) {
    attach(scene_, place(device, shapes[placement.shape], placement), id++);
  }
  if (!geometry_.balls.empty()) {
    RTCGeometry balls = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(balls, geometry_.balls.size());
    rtcSetGeometryUserData(balls, geometry_.balls.data());
    rtcSetGeometryBoundsFunction(balls, Query::bound_ball, nullptr);
    rtcSetGeometryIntersectFunction(balls, Query::hit_ball);
    rtcSetGeometryOccludedFunction(balls, Query::block_by_ball);
    attach(scene_, balls, kBallsId);
  }
  rtcCommitScene(scene_.get());
  if (rtcGetDeviceError(device) != RTC_ERROR_NONE) {
    throw Error(std::string("Embree cannot build the scene: ") + rtcGetDeviceLastErrorMessage(device));
  }
}

PlacedHit EmbreeScene::closest_hit(const Ray& ray, const Filter& filter) const {
  Query query(geometry_, ray, filter);
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  query.configure(arguments);
  RTCRayHit search{embree_ray(ray), {}};
  search.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  rtcIntersect1(scene_.get(), &search, &arguments);
  return query.convert(search.hit, search.ray.tfar);
}

bool EmbreeScene::any_hit(const Ray& ray, const Filter& filter) const {
  Query query(geometry_, ray, filter);
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  query.configure(arguments);
  RTCRay search = embree_ray(ray);
  rtcOccluded1(scene_.get(), &search, &arguments);
  return search.tfar == -kInfinity;
}

}  // namespace lucida
