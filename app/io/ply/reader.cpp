#include "app/io/ply/reader.h"

#include <algorithm>

#include "app/io/phong/material.h"
#include "app/io/ply/elements.h"
#include "app/io/ply/exact_mesh.h"
#include "app/io/prepare/mesh_ops.h"
#include "app/io/prepare/recentre.h"
#include "app/io/reading/text.h"
#include "kernels/core/error.h"

namespace lucida::io::ply {
namespace {

/// One vector a row from these columns; empty if any is missing.
template <class Vector>
std::vector<Vector> interleave(std::initializer_list<const Property*> columns) {
  if (std::ranges::count(columns, nullptr) > 0) return {};
  std::vector<Vector> rows((*columns.begin())->values.size(), Vector(1));
  int component = 0;
  for (const Property* column : columns) {
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i][component] = static_cast<float>(column->values[i]);
    ++component;
  }
  return rows;
}

std::vector<vec4> read_colors(const Element& element) {
  const Property* red = element.find({"red", "r", "diffuse_red"});
  std::vector<vec4> colors = interleave<vec4>(
      {red, element.find({"green", "g", "diffuse_green"}), element.find({"blue", "b", "diffuse_blue"})});
  if (colors.empty()) return colors;
  const bool fractional = red->type == Type::kFloat32 || red->type == Type::kFloat64;
  decode_display_colors(colors, fractional ? 1 : 255);
  return colors;
}

/// A script's mesh comes back as it was saved, and so has no offset.
Recentred read_positions(const Element& rows, bool exact) {
  const Property* x = rows.find({"x"});
  const Property* y = rows.find({"y"});
  const Property* z = rows.find({"z"});
  if (x == nullptr || y == nullptr || z == nullptr) throw Error("the vertices have no x, y and z");
  if (exact) return {interleave<vec3>({x, y, z})};
  return recentred(rows.count,
                   [=](std::size_t i) { return glm::dvec3(x->values[i], y->values[i], z->values[i]); });
}

kernels::Mesh read_vertices(const Element& rows, std::vector<vec3> positions) {
  kernels::Mesh mesh{.positions = std::move(positions)};
  mesh.normals = interleave<vec3>(
      {rows.find({"nx", "normal_x"}), rows.find({"ny", "normal_y"}), rows.find({"nz", "normal_z"})});
  mesh.uvs[0] = interleave<vec2>(
      {rows.find({"s", "u", "texture_u", "texture_s"}), rows.find({"t", "v", "texture_v", "texture_t"})});
  mesh.colors = read_colors(rows);
  return mesh;
}

u32 checked_vertex(double index, const kernels::Mesh& mesh) {
  if (index >= 0 && index < static_cast<double>(mesh.positions.size()) && index == std::floor(index)) {
    return static_cast<u32>(index);
  }
  throw Error("a face names vertex " + to_text(index) + ", but there are only " +
              std::to_string(mesh.positions.size()));
}

/// Returns the texture number of each triangle.
std::vector<double> read_faces(const Element& faces, kernels::Mesh& mesh, Loading& loading) {
  const Property* indices = faces.find({"vertex_indices", "vertex_index"}, true);
  if (indices == nullptr) throw Error("the faces have no vertex_indices");
  const Property* corner_uvs = faces.find({"texcoord"}, true);
  const Property* texture = faces.find({"texnumber"});
  const std::vector<vec4> face_colors = mesh.colors.empty() ? read_colors(faces) : std::vector<vec4>();

  u64 beyond_first = 0;
  for (const u32 length : indices->lengths) beyond_first += std::max(length, 3U) - 3;
  loading.add_triangles(beyond_first);
  mesh.triangles.reserve(faces.count + beyond_first);

  std::vector<vec2> uvs;
  std::vector<vec4> colors;
  std::vector<double> textures;
  std::vector<u32> polygon;
  std::vector<uvec3> pieces;
  const double* index = indices->values.data();
  std::size_t first_uv = 0;
  for (std::size_t face = 0; face < faces.count; ++face) {
    loading.check_cancelled();
    polygon.resize(indices->lengths[face]);
    for (u32& vertex : polygon) vertex = checked_vertex(*index++, mesh);
    triangulate(mesh.positions, polygon, pieces);
    for (const uvec3 piece : pieces) {
      mesh.triangles.emplace_back(polygon[piece.x], polygon[piece.y], polygon[piece.z]);
      if (texture != nullptr) textures.push_back(texture->values[face]);
      if (!face_colors.empty()) colors.insert(colors.end(), 3, face_colors[face]);
      for (int c = 0; c < 3 && corner_uvs != nullptr; ++c) {
        const bool given = corner_uvs->lengths[face] == 2 * polygon.size();
        const std::size_t at = first_uv + 2 * std::size_t{piece[c]};
        uvs.push_back(given ? vec2(corner_uvs->values[at], corner_uvs->values[at + 1]) : vec2(0));
      }
    }
    if (corner_uvs != nullptr) first_uv += corner_uvs->lengths[face];
  }

  if (!uvs.empty() || !colors.empty()) unweld(mesh);
  if (!uvs.empty()) mesh.uvs[0] = std::move(uvs);
  if (!colors.empty()) mesh.colors = std::move(colors);
  return textures;
}

}  // namespace

Asset read(Bytes bytes, Loading& loading) {
  File file = parse(std::move(bytes), loading);
  const Element* vertices = file.find("vertex");
  const Element* faces = file.find("face");
  if (vertices == nullptr || faces == nullptr) {
    throw Error("the PLY has no faces (point clouds and triangle strips are not drawn)");
  }
  Recentred points = read_positions(*vertices, file.exact);
  kernels::Mesh mesh = read_vertices(*vertices, std::move(points.positions));
  const std::vector<double> texture_of = read_faces(*faces, mesh, loading);
  file.elements.clear();
  for (vec2& uv : mesh.uvs[0]) uv.y = 1 - uv.y;
  if (mesh.uvs[0].empty()) file.textures.clear();
  // Beside a texture, vertex colours are a coarser copy of it.
  if (!file.textures.empty()) mesh.colors.clear();
  loading.report(Loading::Stage::kBuild, 0, 1);
  if (!file.exact) smooth_and_weld(mesh, kDefaultCrease, loading);

  Asset asset;
  asset.nodes.push_back({file.exact ? kExactNodeName : loading.path().stem().string()});
  ImageQueue images(loading);
  const auto add_part = [&](kernels::Mesh part, const std::string& texture) {
    PhongMaterial material{texture};
    material.diffuse_map = {texture, loading.folder()};
    const u32 index = add_material(material, !part.colors.empty(), images, asset);
    asset.primitives.push_back({.mesh = index, .material = index, .offset = points.offset});
    asset.meshes.push_back(std::move(part));
  };
  if (file.textures.size() < 2 || texture_of.empty()) {
    add_part(std::move(mesh), file.textures.empty() ? "" : file.textures[0]);
  } else {
    std::vector<std::vector<uvec3>> groups(file.textures.size());
    for (std::size_t t = 0; t < texture_of.size(); ++t) {
      const bool known = texture_of[t] >= 0 && texture_of[t] < static_cast<double>(groups.size());
      groups[known ? static_cast<std::size_t>(texture_of[t]) : 0].push_back(mesh.triangles[t]);
    }
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (groups[i].empty()) continue;
      kernels::Mesh part = gather(mesh, compact_indices(groups[i]));
      part.triangles = std::move(groups[i]);
      add_part(std::move(part), file.textures[i]);
    }
  }
  images.decode_into(asset, [](std::size_t, kernels::Mesh&) {});
  return asset;
}

}  // namespace lucida::io::ply
