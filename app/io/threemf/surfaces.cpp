#include "app/io/threemf/surfaces.h"

#include <algorithm>

#include "app/base/wording.h"
#include "app/io/prepare/mesh_ops.h"
#include "app/io/prepare/recentre.h"
#include "app/io/threemf/paint.h"

namespace lucida::io::threemf {
namespace {

/// Null if the triangle is in none.
const Volume* run_with(const std::map<u32, Volume>& runs, u32 triangle) {
  const auto next = runs.upper_bound(triangle);
  if (next == runs.begin()) return nullptr;
  const Volume& run = std::prev(next)->second;
  return triangle <= run.last_triangle ? &run : nullptr;
}

}  // namespace

/// Sorts one object's triangles by their look.
class Surfaces::Splitter {
 public:
  Splitter(Surfaces& owner, const Properties& properties, kernels::Mesh whole)
      : owner_(owner), loading_(owner.images_.loading()), properties_(properties), whole_(std::move(whole)) {}

  void add(u32 triangle, const TriangleProperties& properties, std::string_view paint, u32 extruder) {
    const uvec3 corners = whole_.triangles[triangle];
    const std::vector<PaintedPiece> pieces =
        paint.empty() ? std::vector<PaintedPiece>() : decode_paint(paint);
    if (pieces.empty()) {
      if (!paint.empty()) warn(owner_.asset_, "some of the slicer's paint is broken, and was left out");
      return add_piece(corners, properties, extruder);
    }
    loading_.add_triangles(pieces.size() - 1);
    for (const PaintedPiece& piece : pieces) {
      uvec3 own;
      for (int c = 0; c < 3; ++c) own[c] = vertex_at(corners, piece.corners[c]);
      const bool painted = piece.extruder > 0;
      add_piece(own, painted ? TriangleProperties() : properties, painted ? piece.extruder : extruder);
    }
  }

  std::vector<Asset::Primitive> finish(const glm::dvec3& offset) {
    std::vector<Asset::Primitive> primitives;
    for (Batch& batch : batches_) {
      // A colour that every corner has goes into the material, where the user can change it.
      const bool has_color = !batch.colors.empty() || !batch.look.name.empty();
      if (!batch.colors.empty() &&
          std::ranges::count(batch.colors, batch.colors[0]) == std::ssize(batch.colors)) {
        batch.look.color = std::bit_cast<std::array<float, 4>>(batch.colors[0]);
        batch.colors.clear();
      }
      kernels::Mesh mesh = gather(whole_, compact_indices(batch.triangles));
      mesh.triangles = std::move(batch.triangles);
      if (!batch.colors.empty() || !batch.uvs.empty()) {
        unweld(mesh);
        mesh.colors = std::move(batch.colors);
        mesh.uvs[0] = std::move(batch.uvs);
        weld(mesh);
      }
      primitives.push_back({.mesh = static_cast<u32>(owner_.asset_.meshes.size()),
                            .material = owner_.material_for(batch.look, has_color),
                            .offset = offset});
      owner_.asset_.meshes.push_back(std::move(mesh));
    }
    return primitives;
  }

 private:
  struct Batch {
    Look look;
    /// Of the whole mesh's vertices.
    std::vector<uvec3> triangles;
    /// Empty, or by corner.
    std::vector<vec4> colors;
    std::vector<vec2> uvs;
  };

  u32 vertex_at(uvec3 corners, vec3 weights) {
    for (int c = 0; c < 3; ++c) {
      if (weights[c] == 1) return corners[c];
    }
    for (std::vector<vec3>* values : {&whole_.positions, &whole_.normals}) {
      if (values->empty()) continue;
      // In doubles, two triangles agree on the points of the edge that they share.
      glm::dvec3 sum(0);
      for (int c = 0; c < 3; ++c) sum += static_cast<double>(weights[c]) * glm::dvec3((*values)[corners[c]]);
      values->emplace_back(sum);
    }
    return static_cast<u32>(whole_.positions.size() - 1);
  }

  Batch& batch_for(const Look& look) {
    const auto [entry, is_new] = numbers_.try_emplace(look, batches_.size());
    if (is_new) {
      loading_.add_unpacked(sizeof(kernels::Mesh) + sizeof(scene::NamedMaterial));
      batches_.push_back({look});
    }
    return batches_[entry->second];
  }

  /// False if they do not exist.
  bool add_layers(uvec3 triangle, const TriangleProperties& properties) {
    if (properties != resolved_) {
      resolved_ = properties;
      for (int c = 0; c < 3; ++c) layers_[c] = properties_.layers(properties.group, properties.entries[c]);
    }
    const std::size_t count = std::min({layers_[0].size(), layers_[1].size(), layers_[2].size()});
    for (std::size_t level = 0; level < count; ++level) {
      const Layer& first = layers_[0][level];
      Look look{level,
                first.name,
                first.texture,
                std::bit_cast<std::array<float, 2>>(first.finish.value_or(vec2(-1))),
                {1, 1, 1, 1}};
      for (const std::vector<Layer>& corner : layers_)
        look.translucent |= level > 0 || corner[level].color.w < 1;
      if (level > 0) loading_.add_triangles(1);
      Batch& batch = batch_for(look);
      batch.triangles.push_back(triangle);
      for (const std::vector<Layer>& corner : layers_) {
        batch.colors.push_back(corner[level].color);
        if (first.texture != nullptr) batch.uvs.push_back(corner[level].uv);
      }
    }
    return count > 0;
  }

  void add_piece(uvec3 triangle, const TriangleProperties& properties, u32 extruder) {
    if (properties.group != kNone) {
      if (add_layers(triangle, properties)) return;
      warn(owner_.asset_, "some triangles name a colour or a material that does not exist");
    }
    Look look{.finish = {-1, -1}};
    if (!owner_.filaments_.empty()) {
      const u32 filament = extruder - 1 < owner_.filaments_.size() ? extruder - 1 : 0;
      look.name = owner_.filament_names_[filament];
      look.color = std::bit_cast<std::array<float, 4>>(owner_.filaments_[filament]);
    }
    // No level of properties is this high, so these triangles share no mesh with those that have colours.
    look.level = kNone;
    batch_for(look).triangles.push_back(triangle);
  }

  Surfaces& owner_;
  Loading& loading_;
  const Properties& properties_;
  kernels::Mesh whole_;
  std::map<Look, std::size_t> numbers_;
  std::vector<Batch> batches_;
  /// The last properties that were looked up, and their layers at each corner.
  TriangleProperties resolved_;
  std::array<std::vector<Layer>, 3> layers_;
};

Surfaces::Surfaces(const zip::Archive& package, const std::vector<vec4>& filaments, ImageQueue& images,
                   Asset& asset)
    : package_(package), filaments_(filaments), images_(images), asset_(asset) {
  for (std::size_t i = 1; i <= filaments.size(); ++i)
    filament_names_.push_back("filament " + std::to_string(i));
}

u32 Surfaces::material_for(const Look& look, bool has_color) {
  const auto [entry, is_new] = materials_.try_emplace({look, has_color}, asset_.materials.size());
  if (!is_new) return entry->second;
  std::string name = has_color ? "colour" : "default";
  kernels::Material material;
  if (has_color) {
    material.base_color = {look.color[0], look.color[1], look.color[2]};
    material.alpha = look.color[3];
  }
  if (look.translucent) material.alpha_mode = kernels::AlphaMode::kBlend;
  if (look.finish[0] >= 0) {
    material.specular = 1;
    material.metallic = look.finish[0];
    material.roughness = look.finish[1];
  }
  if (const TextureResource* source = look.texture) {
    name = short_name(std::filesystem::path(source->path).stem().string());
    kernels::Texture texture;
    texture.image = images_.request(
        source->path, {short_name(source->path), [this, source] { return package_.read(source->path); }});
    texture.wrap_u = source->wrap_u;
    texture.wrap_v = source->wrap_v;
    texture.nearest = source->nearest;
    add_map(asset_, material, kernels::kBaseColorMap, texture);
  }
  asset_.materials.push_back({look.name.empty() ? name : std::string(look.name), material});
  return entry->second;
}

std::vector<Asset::Primitive> Surfaces::add(const Object& object, const Properties& properties,
                                            const std::map<u32, Volume>& runs, u32 extruder) {
  Recentred rounded =
      recentred(object.vertices.size(), [&object](std::size_t i) { return object.vertices[i]; });
  // Smoothed as a whole, the surface has no crease where its colour changes.
  kernels::Mesh whole{.positions = std::move(rounded.positions), .triangles = object.triangles};
  smooth_and_weld(whole, kDefaultCrease, images_.loading());

  Splitter splitter(*this, properties, std::move(whole));
  for (u32 t = 0; t < object.triangles.size(); ++t) {
    images_.loading().check_cancelled();
    const Volume* volume = run_with(runs, t);
    if (volume != nullptr && !volume->printed) continue;
    const auto paint = object.paint.find(t);
    splitter.add(t, t < object.properties.size() ? object.properties[t] : object.usual,
                 paint == object.paint.end() ? std::string_view() : paint->second,
                 volume != nullptr && volume->extruder > 0 ? volume->extruder : extruder);
  }
  return splitter.finish(rounded.offset);
}

}  // namespace lucida::io::threemf
