#include "app/io/gltf/damage.h"

#include <algorithm>

#include "app/base/wording.h"
#include "app/io/reading/damage.h"

namespace lucida::io::gltf {
namespace {

u64 zeroed_triangles(const kernels::Mesh& mesh) {
  const auto is_zero = [&mesh](u32 vertex) { return mesh.positions[vertex] == vec3(0); };
  return std::ranges::count_if(mesh.triangles, [&](uvec3 t) {
    return t == uvec3(0) || (is_zero(t.x) && is_zero(t.y) && is_zero(t.z));
  });
}

template <class Vector>
bool ends_in_zeros(const std::vector<Vector>& values, std::size_t count) {
  return values.size() >= count &&
         std::ranges::all_of(std::span(values).last(count), [](const Vector& v) { return v == Vector(0); });
}

/// Directions and rotations have a length, and a bind matrix has an inverse.
bool has_zeroed_vectors(const Asset& asset) {
  const auto in_mesh = [](const kernels::Mesh& mesh) {
    return ends_in_zeros(mesh.normals, 3) || ends_in_zeros(mesh.tangents, 3);
  };
  const auto in_skin = [](const scene::Skin& skin) { return ends_in_zeros(skin.inverse_binds, 1); };
  const auto in_channel = [](const scene::Channel& channel) {
    // A spline's last four numbers are a tangent.
    const bool spline = channel.interpolation == scene::Channel::Interpolation::kCubicSpline;
    return channel.target == scene::Channel::Target::kRotation &&
           ends_in_zeros(channel.values, spline ? 8 : 4);
  };
  return std::ranges::any_of(asset.meshes, in_mesh) || std::ranges::any_of(asset.skins, in_skin) ||
         std::ranges::any_of(asset.animations, [&](const scene::Animation& animation) {
           return std::ranges::any_of(animation.channels, in_channel);
         });
}

/// An exporter gives a whole mesh blank UVs, or none of it.
bool has_zeroed_uvs(const kernels::Mesh& mesh) {
  return ends_in_zeros(mesh.uvs[0], 4) && !ends_in_zeros(mesh.uvs[0], mesh.uvs[0].size());
}

}  // namespace

void warn_of_zero_fill(const Document& document, Asset& asset) {
  // More than padding. A sound buffer may end so too, as with a morph target, so that alone proves nothing.
  constexpr std::size_t kLongRun = 16;
  const bool buffer_ends_in_zeros = std::ranges::any_of(
      document.buffers(), [](std::span<const u8> bytes) { return zero_tail(bytes) >= kLongRun; });
  u64 triangles = 0;
  for (const kernels::Mesh& mesh : asset.meshes) triangles += zeroed_triangles(mesh);
  if (triangles > 0) {
    warn(asset,
         zero_fill_message("the file has " + counted(triangles, "triangle") + " of nothing but zeros"));
  } else if (buffer_ends_in_zeros &&
             (has_zeroed_vectors(asset) || std::ranges::any_of(asset.meshes, has_zeroed_uvs))) {
    warn(asset, zero_fill_message("a buffer ends in zeros where its data should be"));
  }
}

}  // namespace lucida::io::gltf
