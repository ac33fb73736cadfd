#include "kernels/accel/wide_trees.h"

#include <algorithm>

#include <tbb/task_arena.h>

#include "kernels/accel/hploc_build.h"
#include "kernels/accel/sbvh_build.h"
#include "kernels/exec/mirror.h"
#include "kernels/exec/parallel.h"

namespace lucida {
namespace {

WideBvhSet build_in_background(const Device& device, const Geometry& geometry, const Progress& progress) {
  // It leaves a core to the threads that someone is waiting for, and lends them the rest when they ask.
  tbb::task_arena arena(std::max(Device().processors() - 1, 1), 1, tbb::task_arena::priority::low);
  WideBvhSet forest = arena.execute([&] { return build_sbvh(geometry, initial_trees(geometry), progress); });
  if (!device.is_cuda() || progress.cancelled()) return forest;
  const Device own_stream = Device::cuda(device.ordinal());
  return {{own_stream, std::span(forest.nodes.data(), forest.nodes.size())},
          {own_stream, std::span(forest.primitives.data(), forest.primitives.size())}};
}

}  // namespace

std::vector<FaceRange> initial_trees(const Geometry& geometry) {
  std::vector<FaceRange> ranges{geometry.world};
  for (const FaceRange shape : geometry.shapes) {
    if (!geometry.in_world(shape)) ranges.push_back(shape);
  }
  return ranges;
}

WideTrees::WideTrees(const Device& device, const Geometry& geometry, MeshView mesh)
    : device_(device),
      geometry_(geometry),
      mesh_(mesh),
      initial_(build_hploc(device, mesh, initial_trees(geometry), kMaskedFace)),
      shapes_(geometry.shapes.size()),
      shape_bounds_(geometry.shapes.size()) {
  list_initial_shapes();
  place_objects();
}

WideTrees::~WideTrees() { progress_.cancel(); }

void WideTrees::list_initial_shapes() {
  u32 tree = 1;
  for (std::size_t shape = 0; shape < shapes_.size(); ++shape) {
    if (!geometry_.in_world(geometry_.shapes[shape])) shapes_[shape] = initial_.tree(tree++);
  }
  shapes_view_ = mirror(device_, shapes_, shapes_copy_);
}

void WideTrees::read_tags() {
  fill_leaves(device_, initial_, mesh_, kMaskedFace);
  for (const WideBvhSet& forest : lifted_) fill_leaves(device_, forest, mesh_, 0);
}

void WideTrees::prepare_placed_shapes() {
  std::vector<u32> fresh;
  for (const Instance& instance : geometry_.instances) {
    if (!shape_bounds_[instance.shape]) fresh.push_back(instance.shape);
  }
  std::ranges::sort(fresh);
  fresh.erase(std::ranges::unique(fresh).begin(), fresh.end());

  std::vector<FaceRange> treeless;
  for (const u32 shape : fresh) {
    if (shapes_[shape].nodes == nullptr) treeless.push_back(geometry_.shapes[shape]);
  }
  if (!treeless.empty()) {
    const WideBvhSet& forest = lifted_.emplace_back(build_hploc(device_, mesh_, treeless, 0));
    u32 tree = 0;
    for (const u32 shape : fresh) {
      if (shapes_[shape].nodes == nullptr) shapes_[shape] = forest.tree(tree++);
    }
    shapes_view_ = mirror(device_, shapes_, shapes_copy_);
  }
  parallel_for(fresh.size(), [&](std::size_t i) {
    shape_bounds_[fresh[i]] = face_bounds(geometry_, geometry_.shapes[fresh[i]]);
  });
}

void WideTrees::place_objects() {
  prepare_placed_shapes();
  const std::size_t instances = geometry_.instances.size();
  std::vector<BinaryNode> leaves(instances);
  parallel_for(instances, [&](std::size_t i) {
    const Instance& instance = geometry_.instances[i];
    const Bounds& shape = *shape_bounds_[instance.shape];
    if (!shape.empty())
      leaves[i] = {swept_bounds(instance, shape), static_cast<u32>(i) | kInstanceKind, kNone};
  });
  std::erase_if(leaves, [](const BinaryNode& leaf) { return leaf.box.empty(); });
  for (u32 i = 0; i < geometry_.spheres.size(); ++i)
    leaves.push_back({swept_bounds(geometry_.spheres[i]), i | kSphereKind, kNone});
  objects_ = {};
  if (!leaves.empty()) objects_ = build_hploc(device_, leaves);
}

void WideTrees::start_better_trees() {
  better_ =
      std::async(std::launch::async, [this] { return build_in_background(device_, geometry_, progress_); });
}

bool WideTrees::adopt_better_trees(bool wait) {
  if (!better_.valid()) return false;
  if (!wait && better_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  try {
    initial_ = better_.get();
  } catch (const std::exception&) {
    return false;  // they lacked memory or got too deep; the quick trees give the same picture
  }
  fill_leaves(device_, initial_, mesh_, kMaskedFace);
  list_initial_shapes();
  return true;
}

std::size_t WideTrees::bytes() const {
  std::size_t sum = initial_.bytes() + objects_.bytes() + shapes_.size() * sizeof(TreeView);
  for (const WideBvhSet& forest : lifted_) sum += forest.bytes();
  return sum;
}

}  // namespace lucida
