#include "kernels/storage/geometry_layout.h"

#include <algorithm>

#include <glm/matrix.hpp>

namespace lucida::kernels {
namespace {

/// The thickness, as a share of its width, that a mesh keeps when a scale of zero squashes it.
constexpr double kLeastThickness = 1e-6;

/// Address space for meshes that are added later. The host's memory is not taken until they are.
std::size_t with_headroom(std::size_t count) {
  return count + std::clamp<std::size_t>(count, 1 << 16, 1 << 24);
}

std::pair<std::size_t, std::size_t> vertices_and_faces(std::span<const MeshCopy> copies) {
  std::pair<std::size_t, std::size_t> sum;
  for (const MeshCopy& copy : copies) {
    sum.first += copy.mesh->positions.size();
    sum.second += copy.mesh->triangles.size();
  }
  return sum;
}

/// Deforming `after` turns the stored vertices of `before` into its own.
bool is_reshaping(const Mesh& before, const Mesh& after) {
  return before.positions.size() == after.positions.size() && before.normals.size() == after.normals.size() &&
         before.tangents.size() == after.tangents.size() && before.targets.empty() && after.targets.empty() &&
         before.triangles == after.triangles && before.uvs[0] == after.uvs[0] &&
         before.uvs[1] == after.uvs[1] && before.colors == after.colors;
}

double longest_axis(const glm::dmat3& m) { return std::max({length(m[0]), length(m[1]), length(m[2])}); }

/// An edit has to undo a baked transform, which rounding would spoil if it squashed the mesh almost flat.
bool reversible(const glm::dmat3& linear) {
  const double size = longest_axis(linear);
  return std::abs(determinant(linear)) > 1e-8 * size * size * size;
}

/// Switched off if the transform leaves the mesh no area.
Instance instance_of(glm::dmat4 transform, u32 blas) {
  const glm::dmat3 linear(transform);
  const glm::dmat3 cofactors(cross(linear[1], linear[2]), cross(linear[2], linear[0]),
                             cross(linear[0], linear[1]));
  if (std::abs(determinant(linear)) < 1e-12 * longest_axis(linear) * longest_axis(cofactors)) {
    // Rays need an inverse. The cofactors take the axis that was lost to the normal of what is left.
    const glm::dmat3 thickness =
        cofactors * (kLeastThickness * longest_axis(linear) / longest_axis(cofactors));
    for (int axis = 0; axis < 3; ++axis) transform[axis] += glm::dvec4(thickness[axis], 0);
  }
  const Instance instance{top_rows(transform), top_rows(inverse(transform)), blas};
  const bool usable =
      is_finite(instance.to_world.point(vec3(1))) && is_finite(instance.to_object.point(vec3(1)));
  return usable ? instance : Instance{};
}

}  // namespace

GeometryLayout::GeometryLayout(const Device& device, std::span<const Object> objects, vec3 origin)
    : device_(device), origin_(origin), geometry_(device, {}), slots_(objects.size()), deformer_(device) {
  std::vector<MeshCopy> copies;
  bake(objects, copies);
  geometry_.append().world = {0, static_cast<u32>(vertices_and_faces(copies).second)};
  std::vector<u32> ids;
  for (u32 id = 0; id < objects.size(); ++id) {
    if (std::holds_alternative<std::monostate>(objects[id])) continue;
    ids.push_back(id);
    if (const auto* object = std::get_if<MeshObject>(&objects[id])) claim(id, *object, copies);
  }
  const auto [vertices, faces] = vertices_and_faces(copies);
  geometry_.append().vertices.reserve(with_headroom(vertices));
  geometry_.append().faces.reserve(with_headroom(faces));
  store(copies);
  place(objects, ids);
  geometry_.take_changes();
  accelerator_ = make_accelerator(geometry_);
}

bool GeometryLayout::update(std::span<const Object> objects, std::span<const u32> ids) {
  slots_.resize(objects.size());
  std::vector<MeshCopy> copies;
  for (const u32 id : ids) release(id);
  for (const u32 id : ids) {
    if (const auto* object = std::get_if<MeshObject>(&objects[id])) claim(id, *object, copies);
  }
  if (!copies.empty()) {
    const Geometry& host = geometry_.host();
    const auto [vertices, faces] = vertices_and_faces(copies);
    const bool fits = host.vertices.size() + vertices <= host.vertices.capacity() &&
                      host.faces.size() + faces <= host.faces.capacity();
    if (!fits || 2 * (used_faces_ - faces) <= host.faces.size() + faces) return false;
    store(copies);
  }
  place(objects, ids);
  accelerator_->update(geometry_.take_changes());
  return true;
}

glm::dmat4 GeometryLayout::shifted(const glm::mat4& transform) const {
  glm::dmat4 result = transform;
  result[3] -= glm::dvec4(origin_, 0);
  return result;
}

void GeometryLayout::bake(std::span<const Object> objects, std::vector<MeshCopy>& copies) {
  std::unordered_map<const Mesh*, u32> uses;
  for (const Object& any : objects) {
    if (const auto* object = std::get_if<MeshObject>(&any); object != nullptr && !object->deformation)
      ++uses[object->mesh.get()];
  }
  u32 first_face = 0;
  for (u32 id = 0; id < objects.size(); ++id) {
    const auto* object = std::get_if<MeshObject>(&objects[id]);
    if (object == nullptr || object->deformation || object->stays_instanced || uses[object->mesh.get()] > 1 ||
        !reversible(glm::dmat3(object->transform)))
      continue;
    const u32 tag = object->material | object->face_flags;
    blas_of_mesh_[object->mesh.get()] = static_cast<u32>(stored_.size());
    stored_.push_back({object->mesh, tag});
    baked_.push_back({object->transform, object->material, true});
    baked_ids_.host.push_back({first_face, id});
    copies.push_back({object->mesh.get(), shifted(object->transform), tag});
    first_face += object->mesh->triangles.size();
  }
}

u32 GeometryLayout::blas_for(u32 id, const MeshObject& object, std::vector<MeshCopy>& copies) {
  const auto next = static_cast<u32>(stored_.size());
  if (!object.deformation) {
    const auto [entry, is_new] = blas_of_mesh_.try_emplace(object.mesh.get(), next);
    if (!is_new) return entry->second;
  } else if (const u32 own = slots_[id].blas; own != kNone && stored_[own].deformation) {
    Stored& stored = stored_[own];
    if (stored.mesh != object.mesh && is_reshaping(*stored.mesh, *object.mesh)) {
      deformer_.forget(stored.mesh.get());
      stored.mesh = object.mesh;
      stored.reshaped = true;
    }
    if (stored.mesh == object.mesh) return own;
  }
  stored_.push_back({object.mesh});
  copies.push_back({.mesh = object.mesh.get(), .deforms = object.deformation != nullptr});
  return next;
}

bool GeometryLayout::is_home(u32 id) const {
  const u32 blas = slots_[id].blas;
  return blas < baked_.size() && baked_ids_.host[blas].id == id;
}

void GeometryLayout::release(u32 id) {
  Slot& slot = slots_[id];
  if (!std::exchange(slot.using_blas, false)) return;
  Stored& stored = stored_[slot.blas];
  stored.flags.add(slot.face_flags, -1);
  if (--stored.users == 0) used_faces_ -= stored.mesh->triangles.size();
  if (is_home(id)) baked_[slot.blas].at_home = false;
  touched_.push_back(slot.blas);
}

void GeometryLayout::claim(u32 id, const MeshObject& object, std::vector<MeshCopy>& copies) {
  Slot& slot = slots_[id];
  slot.blas = blas_for(id, object, copies);
  slot.using_blas = true;
  slot.face_flags = object.face_flags;
  Stored& stored = stored_[slot.blas];
  stored.flags.add(slot.face_flags, 1);
  if (stored.users++ == 0) used_faces_ += stored.mesh->triangles.size();
  if (is_home(id) && object.transform == baked_[slot.blas].transform)
    baked_[slot.blas] = {object.transform, object.material, true};
  touched_.push_back(slot.blas);
}

void GeometryLayout::store(std::span<const MeshCopy> copies) {
  store_meshes(copies, geometry_.append(), attributes_);
  for (const u32 blas : std::exchange(touched_, {})) retag(blas);
  geometry_.upload();
  for (Mirrored<vec2>& uvs : attributes_.uvs) uvs.update(device_);
  attributes_.tangents.update(device_);
  attributes_.colors.update(device_);
}

void GeometryLayout::retag(u32 blas) {
  Stored& stored = stored_[blas];
  u32 tag = stored.flags.flags();
  if (blas < baked_.size()) tag |= baked_[blas].material | (baked_[blas].at_home ? 0 : kMaskedFace);
  geometry_.flip_tags(geometry_.host().blases[blas].faces, std::exchange(stored.tag, tag) ^ tag);
}

void GeometryLayout::deform(std::span<const Object> objects, std::span<const u32> ids) {
  std::vector<DeformJob> jobs;
  std::vector<u32> blases;
  for (const u32 id : ids) {
    const auto* object = std::get_if<MeshObject>(&objects[id]);
    if (object == nullptr || !object->deformation) continue;
    const u32 blas = slots_[id].blas;
    const auto before = std::exchange(stored_[blas].deformation, object->deformation);
    const bool reshaped = std::exchange(stored_[blas].reshaped, false);
    if ((before && *before == *object->deformation && !reshaped) || object->mesh->triangles.empty()) continue;
    jobs.push_back(
        {object->mesh.get(), object->deformation.get(), geometry_.host().blases[blas].first_vertex});
    blases.push_back(blas);
  }
  if (jobs.empty()) return;
  const std::vector<Bounds> bounds =
      deformer_.deform(jobs, {geometry_.vertices().data,
                              {attributes_.uvs[0].mirror.view().data, attributes_.uvs[1].mirror.view().data},
                              attributes_.tangents.mirror.view().data,
                              attributes_.colors.mirror.view().data});
  for (std::size_t i = 0; i < blases.size(); ++i) geometry_.set_deformed(blases[i], bounds[i]);
}

void GeometryLayout::place_mesh(u32 id, const MeshObject* object) {
  Slot& slot = slots_[id];
  if (object == nullptr || (is_home(id) && baked_[slot.blas].at_home)) {
    if (slot.instance != kNone) geometry_.set_instance(slot.instance, {});
    return;
  }
  if (slot.instance == kNone) {
    slot.instance = static_cast<u32>(instance_ids_.host.size());
    instance_ids_.host.push_back(id);
  }
  glm::dmat4 transform = shifted(object->transform);
  if (slot.blas < baked_.size()) transform *= inverse(shifted(baked_[slot.blas].transform));
  geometry_.set_instance(slot.instance, instance_of(transform, slot.blas), object->deformation != nullptr);
  instance_materials_.set(slot.instance, object->material);
}

void GeometryLayout::place_sphere(u32 id, const Sphere* sphere) {
  Slot& slot = slots_[id];
  if (sphere != nullptr && slot.sphere == kNone) {
    slot.sphere = static_cast<u32>(sphere_ids_.host.size());
    sphere_ids_.host.push_back(id);
  }
  if (slot.sphere == kNone) return;
  geometry_.set_sphere(slot.sphere, sphere == nullptr ? Sphere{}
                                                      : Sphere{sphere->centre - origin_, sphere->radius,
                                                               sphere->motion, sphere->tag});
}

void GeometryLayout::place(std::span<const Object> objects, std::span<const u32> ids) {
  for (const u32 blas : std::exchange(touched_, {})) retag(blas);
  deform(objects, ids);
  for (const u32 id : ids) {
    place_mesh(id, std::get_if<MeshObject>(&objects[id]));
    place_sphere(id, std::get_if<Sphere>(&objects[id]));
  }
  geometry_.upload();
  instance_materials_.update(device_);
  instance_ids_.update(device_);
  sphere_ids_.update(device_);
  baked_ids_.update(device_);
}

SceneView GeometryLayout::view() const {
  return {.vertices = geometry_.vertices().data,
          .faces = geometry_.faces().data,
          .instances = geometry_.instances().data,
          .instance_materials = instance_materials_.mirror.view().data,
          .spheres = geometry_.spheres(),
          .uvs = {attributes_.uvs[0].mirror.view().data, attributes_.uvs[1].mirror.view().data},
          .tangents = attributes_.tangents.mirror.view().data,
          .colors = attributes_.colors.mirror.view().data};
}

SceneView GeometryLayout::host_view(std::span<const u32> deformed_ids) {
  const Geometry& host = geometry_.host();
  for (const u32 id : deformed_ids) {
    const u32 blas = slots_[id].blas;
    geometry_.download_vertices(host.blases[blas].first_vertex, stored_[blas].mesh->positions.size());
  }
  const auto uvs = [this](int set) {
    return attributes_.uvs[set].host.empty() ? nullptr : attributes_.uvs[set].host.data();
  };
  return {.vertices = host.vertices.data(),
          .faces = host.faces.data(),
          .instances = host.instances.data(),
          .instance_materials = instance_materials_.host.data(),
          .spheres = {host.spheres.data(), host.spheres.size()},
          .uvs = {uvs(0), uvs(1)}};
}

ObjectIds GeometryLayout::ids() const {
  return {instance_ids_.mirror.view().data, sphere_ids_.mirror.view().data, baked_ids_.mirror.view()};
}

double GeometryLayout::masked_share() const {
  const Geometry& host = geometry_.host();
  double masked = 0;
  for (std::size_t i = 0; i < baked_.size(); ++i)
    masked += baked_[i].at_home ? 0 : host.blases[i].faces.count;
  return masked / std::max(host.world.count, 1U);
}

std::optional<StoredObject> GeometryLayout::find(u32 id) const {
  if (id >= slots_.size()) return std::nullopt;
  const Geometry& host = geometry_.host();
  const Slot& slot = slots_[id];
  if (slot.sphere != kNone && host.spheres[slot.sphere].enabled()) return StoredObject{.sphere = slot.sphere};
  if (!slot.using_blas) return std::nullopt;
  const FaceRange faces = host.blases[slot.blas].faces;
  if (is_home(id) && baked_[slot.blas].at_home) return StoredObject{faces};
  return host.instances[slot.instance].enabled() ? std::optional(StoredObject{faces, slot.instance})
                                                 : std::nullopt;
}

}  // namespace lucida::kernels
