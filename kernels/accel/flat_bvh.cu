#include <algorithm>

#include "kernels/accel/flat_bvh.h"
#include "kernels/accel/hploc_build.h"
#include "kernels/accel/refit.h"
#include "kernels/accel/top_nodes.h"
#include "kernels/core/intrinsics.h"
#include "kernels/exec/launch.cuh"

namespace lucida::kernels {
namespace {

/// The copies take about 65 bytes a face.
constexpr std::size_t kMostFlatFaces = 1 << 21;
/// The host makes the top of the tree after each move.
constexpr std::size_t kMostFlatInstances = 256;
/// A world that is larger than this many times the instances is better left in its SBVH.
constexpr std::size_t kMostWorldShare = 4;

/// Gives the faces that the tree's ids stand for.
struct FlatFaces {
  MeshView mesh;
  const Instance* instances;
  const FlatRun* runs;

  LUCIDA_HD LeafPrimitive operator[](u32 id) const {
    const FlatRun run = runs[id / FlatRun::kIds];
    const Face face = load(&mesh.faces[id - run.shift]);
    vec3 corners[3];
#pragma unroll
    for (int i = 0; i < 3; ++i) {
      corners[i] = load(&mesh.vertices[face.vertices[i]]).position;
      if (run.instance == kNone) continue;
      // In doubles, so that a corner is rounded once, which Surface's ray offset allows for.
      const glm::dvec4 point(corners[i], 1);
      for (int axis = 0; axis < 3; ++axis)
        corners[i][axis] =
            static_cast<float>(dot(glm::dvec4(instances[run.instance].to_world.rows[axis]), point));
    }
    const bool masked = run.instance == kNone && (face.tag & kMaskedFace) != 0;
    return LeafPrimitive::of(corners[0], corners[1], corners[2], id | (face.tag & kFaceFlags), masked);
  }
};

struct BoundFlatFace {
  FlatFaces faces;
  u32 first_id;
  BinaryNode* leaves;

  LUCIDA_HD void operator()(std::size_t i) const {
    const u32 id = first_id + static_cast<u32>(i);
    const LeafPrimitive face = faces[id];
    leaves[i] = {leaf_box(face.corner(0), face.corner(1), face.corner(2)), id, kNone};
  }
};

struct FillFlatLeaf {
  FlatFaces faces;
  LeafPrimitive* leaves;

  LUCIDA_HD void operator()(std::size_t i) const { leaves[i] = faces[leaves[i].rows[0].id % kMaxFaces]; }
};

FlatFaces flat_faces(const MirroredGeometry& geometry, const FlatRun* runs) {
  return {{geometry.vertices().data, geometry.faces().data}, geometry.instances().data, runs};
}

}  // namespace

bool FlatBvh::suits(const MirroredGeometry& geometry) {
  if (geometry.enabled_instances() > kMostFlatInstances) return false;
  const Geometry& host = geometry.host();
  std::size_t faces = 0;
  for (const Instance& instance : host.instances)
    faces += instance.enabled() ? host.blases[instance.blas].faces.count : 0;
  return faces > 0 && host.world.count <= kMostWorldShare * faces &&
         host.world.count + faces <= kMostFlatFaces;
}

FlatBvh::FlatBvh(const MirroredGeometry& geometry) : geometry_(geometry) {
  const Geometry& host = geometry.host();
  for (u32 index = 0; index < host.instances.size(); ++index) {
    const u32 blas = copied_blases_.emplace_back(host.instances[index].blas);
    if (blas != kNone && host.blases[blas].faces.count > 0)
      parts_.push_back({index, host.blases[blas].faces});
  }
  if (host.world.count > 0) parts_.insert(parts_.begin(), {kNone, host.world});
  // Ids decide between hits at one distance, so they rise as the faces do.
  std::ranges::stable_sort(parts_, {}, [](const Part& part) { return part.faces.first; });

  std::vector<FlatRun> runs;
  std::vector<u32> first_ids;
  // The trees without leaves make room.
  std::vector<u32> starts(parts_.size() + 1, 0);
  for (const Part& part : parts_) {
    const u32 first_id = first_ids.emplace_back(runs.size() * FlatRun::kIds);
    runs.insert(runs.end(), ceil_div(part.faces.count, FlatRun::kIds),
                {part.instance, first_id - part.faces.first});
    starts.push_back(starts.back() + part.faces.count);
  }
  const Device& device = geometry.device();
  runs_ = {device, runs};
  tree_ = build_hploc(device, starts, [&](BinaryNode* leaves) {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      launch(device, parts_[i].faces.count,
             BoundFlatFace{flat_faces(geometry, runs_.data()), first_ids[i],
                           leaves + starts[parts_.size() + i]});
    }
  });
  lower_levels_.assign(tree_.levels.begin() + 1, tree_.levels.end());
  const std::vector<WideNode> roots =
      download(device, View<WideNode>{tree_.nodes.data() + parts_.size(), parts_.size()});
  for (std::size_t i = 0; i < parts_.size(); ++i) parts_[i].root = roots[i];
}

bool FlatBvh::covers(std::span<const u32> instances) const {
  return std::ranges::all_of(instances, [this](u32 index) {
    const u32 blas = geometry_.host().instances[index].blas;
    return blas == kNone || (index < copied_blases_.size() && copied_blases_[index] == blas);
  });
}

bool FlatBvh::fit() {
  const Geometry& host = geometry_.host();
  std::vector<BoundedRoot> roots;
  for (const Part& part : parts_) {
    const Bounds box =
        part.instance == kNone ? part.root.grid_bounds() : host.world_bounds(host.instances[part.instance]);
    if (!box.empty()) roots.push_back({box, part.root});
  }
  TopNodes top = top_nodes(std::move(roots));
  if (top.levels.size() + lower_levels_.size() > kMaxTreeDepth) return false;
  top.nodes.resize(2 * parts_.size());
  tree_.levels = std::move(top.levels);
  tree_.levels.insert(tree_.levels.end(), lower_levels_.begin(), lower_levels_.end());

  const Device& device = geometry_.device();
  copy(device, tree_.nodes.view(), {top.nodes.data(), top.nodes.size()});
  launch(device, tree_.primitives.size(),
         FillFlatLeaf{flat_faces(geometry_, runs_.data()), tree_.primitives.data()});
  refit_faces(device, tree_, boxes_);
  return true;
}

}  // namespace lucida::kernels
