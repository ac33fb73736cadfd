#include "kernels/accel/wide_tlas.h"

#include "kernels/accel/hploc_build.h"
#include "kernels/accel/refit.h"
#include "kernels/exec/parallel.h"

namespace lucida::kernels {
namespace {

/// A tree this small is two or three levels deep, and loses little to any refit.
constexpr std::size_t kAlwaysRefitLeaves = 64;

}  // namespace

WideTlas::WideTlas(const MirroredGeometry& geometry, bool has_instances)
    : geometry_(geometry), has_instances_(has_instances) {
  build();
}

TreeView WideTlas::view() const {
  return geometry_.enabled_spheres() + (has_instances_ ? geometry_.enabled_instances() : 0) > 0
             ? tree_.tree(0)
             : TreeView{};
}

void WideTlas::build() {
  const Geometry& host = geometry_.host();
  std::vector<BinaryNode> leaves;
  const auto list = [&](Objects& objects, const auto& items, u32 kind) {
    std::vector<Bounds> boxes(items.size());
    parallel_for(boxes.size(), [&](std::size_t i) { boxes[i] = host.world_bounds(items[i]); });
    objects.leaves.assign(boxes.size(), Leaf::kAbsent);
    for (u32 i = 0; i < boxes.size(); ++i) {
      if (boxes[i].empty()) continue;
      leaves.push_back({boxes[i], i | kind, kNone});
      objects.leaves[i] = Leaf::kAsBuilt;
    }
    objects.boxes.assign(std::move(boxes));
  };
  list(instances_, std::span(host.instances).first(has_instances_ ? host.instances.size() : 0),
       kInstanceKind);
  list(spheres_, host.spheres, kSphereKind);
  moved_ = 0;
  tree_ = {};
  if (!leaves.empty()) tree_ = build_hploc(geometry_.device(), leaves);
}

bool WideTlas::move(Objects& objects, u32 index, const Bounds& box) {
  if (index >= objects.leaves.size() || objects.leaves[index] == Leaf::kAbsent) return box.empty();
  if (std::exchange(objects.leaves[index], Leaf::kMoved) == Leaf::kAsBuilt) ++moved_;
  objects.boxes.set(index, box);
  return true;
}

void WideTlas::update(const GeometryChanges& changes) {
  const std::span instances =
      std::span(changes.instances).first(has_instances_ ? changes.instances.size() : 0);
  if (instances.empty() && changes.spheres.empty()) return;
  const Geometry& host = geometry_.host();
  const std::size_t leaves = tree_.primitives.size();
  const auto worn = [&] { return leaves > kAlwaysRefitLeaves && moved_ > leaves / 4; };
  for (const u32 index : instances) {
    if (!move(instances_, index, host.world_bounds(host.instances[index])) || worn()) return build();
  }
  for (const u32 index : changes.spheres) {
    if (!move(spheres_, index, host.world_bounds(host.spheres[index])) || worn()) return build();
  }
  const Device& device = geometry_.device();
  refit_objects(device, tree_, instances_.boxes.update(device).data, spheres_.boxes.update(device).data,
                node_boxes_);
}

}  // namespace lucida::kernels
