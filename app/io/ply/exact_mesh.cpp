#include "app/io/ply/exact_mesh.h"

#include "app/io/phong/material.h"
#include "app/io/prepare/finish.h"
#include "kernels/core/color.h"
#include "kernels/core/format.h"

namespace lucida::io::ply {

Bytes encode_exact(const kernels::Mesh& mesh) {
  std::string header = formatted("ply\nformat binary_little_endian 1.0\ncomment {}\nelement vertex {}\n",
                                 kExactComment, mesh.positions.size());
  const auto declare = [&header](bool present, std::initializer_list<const char*> names) {
    for (const char* name : names) header += present ? formatted("property float {}\n", name) : "";
  };
  declare(true, {"x", "y", "z"});
  declare(!mesh.normals.empty(), {"nx", "ny", "nz"});
  declare(!mesh.uvs[0].empty(), {"s", "t"});
  declare(!mesh.colors.empty(), {"red", "green", "blue"});
  header += formatted("element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
                      mesh.triangles.size());

  Bytes bytes(header.begin(), header.end());
  const auto put = [&bytes](const auto& value) {
    const auto* first = reinterpret_cast<const u8*>(&value);
    bytes.insert(bytes.end(), first, first + sizeof value);
  };
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    put(mesh.positions[i]);
    if (!mesh.normals.empty()) put(mesh.normals[i]);
    if (!mesh.uvs[0].empty()) put(vec2(mesh.uvs[0][i].x, 1 - mesh.uvs[0][i].y));
    for (int c = 0; c < 3 && !mesh.colors.empty(); ++c) put(clamp01(linear_to_srgb(mesh.colors[i][c])));
  }
  for (const uvec3 triangle : mesh.triangles) {
    put(u8{3});
    put(triangle);
  }
  return bytes;
}

scene::Scene exact_model(kernels::Mesh mesh, const std::string& source) {
  Loading loading(source, {});
  ImageQueue images(loading);
  Asset asset{.nodes = {{kExactNodeName}}, .primitives = {{}}, .meshes = {mesh}};
  add_material({}, !mesh.colors.empty(), images, asset);
  scene::Scene model = finish_scene(std::move(asset), loading);
  model.meshes.set({0}, std::move(mesh));
  return model;
}

}  // namespace lucida::io::ply
