#include "kernels/accel/accelerator.h"

#include "kernels/accel/wide_trees.h"
#include "kernels/exec/mirror.h"
#include "kernels/exec/parallel.h"

namespace lucida {
namespace {

/// The careful builder takes about 200 bytes of host memory a face, so larger scenes keep their first trees.
constexpr std::size_t kMaxCarefulFaces = 1 << 23;

}  // namespace

Accelerator::Accelerator(const Device& device, Geometry geometry)
    : device_(device),
      geometry_(std::move(geometry)),
      vertices_(mirror(device, geometry_.vertices, vertices_copy_)),
      faces_(mirror(device, geometry_.faces, faces_copy_)),
      counters_(device, 2) {
  mirror_objects();
  if (!device.is_cuda()) {
    embree_ = std::make_unique<EmbreeScene>(geometry_);
    return;
  }
  require_wide_trees();
  if (faces_.size <= kMaxCarefulFaces) trees_->start_better_trees();
}

Accelerator::~Accelerator() = default;

void Accelerator::require_wide_trees() {
  if (!trees_)
    trees_ = std::make_unique<WideTrees>(device_, geometry_, MeshView{vertices_.data, faces_.data});
}

bool Accelerator::adopt_better_trees(bool wait) { return trees_ && trees_->adopt_better_trees(wait); }

bool Accelerator::expects_better_trees() const { return trees_ && trees_->expects_better_trees(); }

void Accelerator::mirror_objects() {
  instances_ = mirror(device_, geometry_.instances, instances_copy_);
  spheres_ = mirror(device_, geometry_.spheres, spheres_copy_);
}

void Accelerator::change_tags(std::span<const TagChange> changes) {
  for (const TagChange& change : changes) {
    Face* faces = geometry_.faces.data() + change.faces.first;
    parallel_for(change.faces.count, [&](std::size_t i) { faces[i].tag ^= change.bits; });
    if (device_.is_cuda())
      copy(device_, View<Face>{faces_copy_.data() + change.faces.first, change.faces.count},
           {faces, change.faces.count});
  }
  if (trees_) trees_->read_tags();
  if (embree_) embree_->read_tags();
}

void Accelerator::rearrange(std::span<const TagChange> changes, std::vector<Instance> instances,
                            std::vector<Sphere> spheres) {
  if (!changes.empty()) change_tags(changes);
  if (instances == geometry_.instances && spheres == geometry_.spheres) return;
  geometry_.instances = std::move(instances);
  geometry_.spheres = std::move(spheres);
  mirror_objects();
  if (trees_) trees_->place_objects();
  if (embree_) embree_->place_objects();
}

BvhView Accelerator::bvh() const {
  BvhView view = trees_->view();
  view.instances = instances_.data;
  view.spheres = spheres_.data;
  return view;
}

std::size_t Accelerator::bytes() const {
  return vertices_.size * sizeof(Vertex) + faces_.size * sizeof(Face) + instances_.size * sizeof(Instance) +
         spheres_.size * sizeof(Sphere) + (trees_ ? trees_->bytes() : 0);
}

}  // namespace lucida
