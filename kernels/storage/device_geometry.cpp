#include "kernels/storage/device_geometry.h"

#include <algorithm>

#include "kernels/exec/parallel.h"

namespace lucida::kernels {
namespace {

constexpr std::size_t kBoundsBlock = 256;
/// Each new layout then bakes that much less, so there are few.
constexpr double kMostMaskedShare = 1.0 / 16;

/// Animations and edits can multiply up to anything, but trees need lengths whose squares are still floats.
/// An object beyond that shrinks to nothing. It keeps its place in the arrays, so no moment of an animation
/// needs a new layout.
void keep_in_range(Object& object) {
  const auto fits = [](vec3 v) { return is_finite(v * v); };
  if (auto* sphere = std::get_if<Sphere>(&object);
      sphere != nullptr && !fits(abs(sphere->centre) + sphere->radius))
    *sphere = {};
  auto* mesh = std::get_if<MeshObject>(&object);
  for (int column = 0; mesh != nullptr && column < 4; ++column) {
    if (!fits(mesh->transform[column])) mesh->transform = glm::mat4(0);
  }
}

}  // namespace

void DeviceGeometry::set(u32 id, Object object) {
  keep_in_range(object);
  if (id >= objects_.size()) {
    if (std::holds_alternative<std::monostate>(object)) return;
    objects_.resize(id + 1);
  }
  if (unbakes_) note_move(id, object);
  count(objects_[id], -1);
  count(object, 1);
  objects_[id] = std::move(object);
  pending_.push_back(id);
}

void DeviceGeometry::note_move(u32 id, const Object& object) {
  const auto* was = std::get_if<MeshObject>(&objects_[id]);
  const auto* now = std::get_if<MeshObject>(&object);
  if (was != nullptr && (now == nullptr || now->transform != was->transform)) moved_[id] = was->mesh;
}

void DeviceGeometry::keep_moved_instanced() {
  std::erase_if(moved_, [](const auto& entry) { return entry.second.expired(); });
  for (const auto& [id, mesh] : moved_) {
    auto* object = std::get_if<MeshObject>(&objects_[id]);
    if (object != nullptr && object->mesh == mesh.lock()) object->stays_instanced = true;
  }
}

void DeviceGeometry::count(const Object& object, int step) {
  if (const auto* mesh = std::get_if<MeshObject>(&object)) flags_.add(mesh->face_flags, step);
  if (const auto* sphere = std::get_if<Sphere>(&object); sphere != nullptr && sphere->motion != vec3(0))
    moving_spheres_ += step;
}

bool DeviceGeometry::commit(Origin origin) {
  if (layout_ && pending_.empty()) return false;
  std::ranges::sort(pending_);
  pending_.erase(std::ranges::unique(pending_).begin(), pending_.end());
  measure_new_meshes();
  measure(pending_, false);
  const Bounds box = bounds();
  const bool adrift =
      layout_ && origin == Origin::kFollow && distance(box.centre(), layout_->origin()) > 16 * box.radius();
  const bool anew = !layout_ || adrift || !layout_->update(objects_, pending_) ||
                    (unbakes_ && layout_->masked_share() > kMostMaskedShare);
  if (anew) {
    layout_.reset();
    keep_moved_instanced();
    // A model far from the world's origin would lose its precision.
    const bool far_off = length(box.centre()) > 4 * box.radius();
    layout_ = std::make_unique<GeometryLayout>(device_, objects_, far_off ? box.centre() : vec3(0));
  }
  std::erase_if(pending_, [this](u32 id) {
    const auto* object = std::get_if<MeshObject>(&objects_[id]);
    return object == nullptr || !object->deformation;
  });
  measure(std::exchange(pending_, {}), true);
  return anew;
}

void DeviceGeometry::measure_new_meshes() {
  std::vector<std::pair<const Mesh*, Bounds*>> fresh;
  for (const u32 id : pending_) {
    const auto* object = std::get_if<MeshObject>(&objects_[id]);
    if (object == nullptr || mesh_bounds_.contains(object->mesh)) continue;
    fresh.emplace_back(object->mesh.get(), &mesh_bounds_[object->mesh]);
  }
  if (!fresh.empty()) std::erase_if(mesh_bounds_, [](const auto& entry) { return entry.first.expired(); });
  parallel_for(fresh.size(), [&](std::size_t i) {
    Bounds box;
    for (const vec3 position : fresh[i].first->positions) box.grow(position);
    *fresh[i].second = box;
  });
}

/// `ids` are in order. Until they have been `deformed`, meshes count in their rest pose.
void DeviceGeometry::measure(std::span<const u32> ids, bool deformed) {
  object_bounds_.resize(objects_.size());
  block_bounds_.resize(ceil_div(objects_.size(), kBoundsBlock));
  for (const u32 id : ids) {
    Bounds box;
    if (const auto* sphere = std::get_if<Sphere>(&objects_[id])) box = swept_bounds(*sphere);
    if (const auto* object = std::get_if<MeshObject>(&objects_[id])) {
      box =
          transformed_bounds(top_rows(object->transform), deformed ? layout_->deformed_bounds(id)
                                                                   : mesh_bounds_.find(object->mesh)->second);
    }
    object_bounds_[id] = is_finite(box.extent()) ? box : Bounds{};
  }
  std::size_t done = 0;
  for (const u32 id : ids) {
    if (id < done) continue;
    const std::size_t block = id / kBoundsBlock;
    done = std::min((block + 1) * kBoundsBlock, objects_.size());
    block_bounds_[block] = {};
    for (std::size_t i = block * kBoundsBlock; i < done; ++i) block_bounds_[block].grow(object_bounds_[i]);
  }
}

Bounds DeviceGeometry::bounds() const {
  Bounds box;
  for (const Bounds& block : block_bounds_) box.grow(block);
  const vec3 origin = layout_ ? layout_->origin() : vec3(0);
  return box.empty() ? Bounds{origin - 1.0F, origin + 1.0F} : box;
}

}  // namespace lucida::kernels
