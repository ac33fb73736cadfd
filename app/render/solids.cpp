#include "app/render/solids.h"

#include <algorithm>
#include <utility>

#include "kernels/storage/objects.h"

namespace lucida::render {
namespace {

using Solid = Solids::Solid;

/// A gap of up to this share of a solid's longest side is closed, unless it is thin.
constexpr float kWidestGap = 0.002F;
constexpr float kWidestGapByThickness = 0.01F;
/// Only the largest are asked whether they touch another, so that the work grows no faster than the scene.
constexpr std::size_t kMostContainers = 128;
/// Liquids have an index below this, and glass and plastic one above.
constexpr float kLeastGlassIor = 1.45F;

float size_of(const Solid& solid) { return max_component(solid.bounds.extent()); }

bool are_near(const Solid& a, const Solid& b, float gap) {
  return max_component(glm::max(a.bounds.lo - b.bounds.hi, b.bounds.lo - a.bounds.hi)) <= gap;
}

/// Such a mesh stands for all the water under it.
bool is_liquid_surface(const Solid& solid) {
  return !solid.shape.closed && solid.facing.y > 0.5F && (solid.ior < kLeastGlassIor || !solid.clear);
}

/// Two open meshes that make one body, such as the faces of a pane.
bool belong_together(const Solid& a, const Solid& b) {
  return !a.shape.closed && !b.shape.closed && a.ior == b.ior && dot(a.facing, b.facing) < 0.9F &&
         are_near(a, b, 0.05F * std::min(size_of(a), size_of(b)));
}

bool touch(const Solid& a, const Solid& b) {
  const auto body = [](const Solid& solid) {
    Solid whole{.bounds = solid.bounds};
    whole.bounds.grow(solid.hold);
    return whole;
  };
  return !a.embedding.sheet && !b.embedding.sheet && (a.shape.closed || b.shape.closed) &&
         are_near(body(a), body(b), kWidestGap * std::min(size_of(a), size_of(b)));
}

/// The liquid rather than its glass, unless that would swell a lake for a marble.
Solid& one_to_swell(Solid& larger, Solid& smaller) {
  const bool liquid =
      larger.shape.closed && larger.ior < smaller.ior && size_of(larger) < 2 * size_of(smaller);
  return liquid || !smaller.shape.closed ? larger : smaller;
}

}  // namespace

float Solid::swelling() const {
  return swollen ? std::min(kWidestGap * max_component(shape.bounds.extent()),
                            kWidestGapByThickness * shape.thickness)
                 : 0;
}

void Solids::update(const scene::PosedScene& posed, Id<scene::Node> id) {
  const scene::Scene& scene = posed.scene();
  const scene::Node* node = scene.nodes.find(id);
  const Id<scene::NamedMaterial> named =
      node != nullptr && posed.visible(id) ? material_of(*node) : Id<scene::NamedMaterial>{};
  if (!named || !is_solid(scene.materials[named].material)) {
    stale_ |= solids_.erase(id) > 0;
    return;
  }
  stale_ = true;
  Solid& solid = solids_[id];
  const kernels::Material& material = scene.materials[named].material;
  const glm::dmat4 world = posed.world(id);
  solid.ior = material.ior;
  solid.clear = material.medium.is_vacuum();
  if (const auto* sphere = std::get_if<scene::SphereInstance>(&node->content)) {
    solid.mesh = nullptr;
    solid.shape = {
        .bounds = {vec3(-sphere->radius), vec3(sphere->radius)}, .closed = true, .thickness = sphere->radius};
  } else {
    solid.mesh = scene.meshes.share(std::get<scene::MeshInstance>(node->content).mesh);
    const auto [facts, fresh] = meshes_.try_emplace(solid.mesh);
    if (fresh) facts->second.shape = SolidShape::of(*solid.mesh);
    solid.shape = facts->second.shape;
  }
  solid.bounds = transformed_bounds(kernels::top_rows(world), solid.shape.bounds);
  solid.facing = length(solid.shape.facing) * kernels::unit_or_zero(transpose(inverse(glm::dmat3(world))) *
                                                                    glm::dvec3(solid.shape.facing));
  // Nothing can be said of one that has no place.
  if (!is_finite(solid.bounds.extent())) solids_.erase(id);
}

std::vector<Id<scene::Node>> Solids::arrange() {
  if (!std::exchange(stale_, false)) return {};
  std::erase_if(meshes_, [](const auto& entry) { return entry.first.expired(); });
  std::vector<std::pair<Embedding, bool>> before;
  std::vector<Solid*> by_size;
  for (auto& [id, solid] : solids_) {
    before.emplace_back(solid.embedding, std::exchange(solid.swollen, false));
    by_size.push_back(&solid);
  }
  std::ranges::stable_sort(by_size, std::greater(),
                           [](const Solid* solid) { return solid->bounds.radius(); });
  const std::span<Solid* const> largest(by_size.data(), std::min(by_size.size(), kMostContainers));

  for (Solid* solid : by_size) {
    const bool liquid = is_liquid_surface(*solid);
    const auto completes = [solid](const Solid* other) {
      return other != solid && belong_together(*solid, *other);
    };
    solid->embedding = {.sheet = solid->shape.flat && solid->clear && !liquid &&
                                 std::ranges::none_of(largest, completes)};
    solid->hold = solid->shape.closed || liquid ? solid->bounds : Bounds{};
    if (liquid) solid->hold.lo.y = -kInfinity;
  }
  for (std::size_t i = 1; i < by_size.size(); ++i) {
    Solid& smaller = *by_size[i];
    for (Solid* larger : largest.first(std::min(i, largest.size()))) {
      if (!touch(*larger, smaller)) continue;
      u8& outer = larger->embedding.nesting;
      outer = std::max<u8>(outer, 1);
      smaller.embedding.nesting = std::max<u8>(smaller.embedding.nesting, std::min(outer + 1, 127));
      one_to_swell(*larger, smaller).swollen = true;
    }
  }

  std::vector<Id<scene::Node>> changed;
  auto was = before.begin();
  for (const auto& [id, solid] : solids_) {
    if (*was++ != std::pair(solid.embedding, solid.swollen)) changed.push_back(id);
  }
  return changed;
}

const Solid* Solids::find(Id<scene::Node> id) const {
  const auto found = solids_.find(id);
  return found == solids_.end() ? nullptr : &found->second;
}

std::shared_ptr<const kernels::Mesh> Solids::swollen_mesh(const Solid& solid) {
  std::shared_ptr<const kernels::Mesh>& swollen = meshes_[solid.mesh].swollen;
  if (!swollen) swollen = std::make_shared<const kernels::Mesh>(inflated(*solid.mesh, solid.swelling()));
  return swollen;
}

}  // namespace lucida::render
