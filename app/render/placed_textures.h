// Makes textures of the pictures and patterns that the user has put on materials and labels.
#pragma once

#include <array>
#include <map>

#include "app/scene/patterns.h"
#include "app/scene/pictures.h"

namespace lucida::render {

struct PlacedTexture {
  kernels::Map slot;
  kernels::Texture lookup;
  std::shared_ptr<const TextureImage> image;
};

/// What a material's placed textures need of a mesh. The default is nothing.
struct MeshMapping {
  bool textured = false;
  /// A mesh gets a box projection even if it has UVs.
  bool boxed = false;
  /// They follow these UVs, and not those of the file's textures.
  bool tangents = false;
  /// See BoxProjection.
  bool grained = false;
  u32 uv_set = 0;
  /// What a box projection's UVs from 0 to 1 span, in scene units.
  vec2 span{1};

  bool operator==(const MeshMapping&) const = default;
};

struct TexturedMaterial {
  /// It has no maps yet for `textures`.
  kernels::Material material;
  std::vector<PlacedTexture> textures;
  MeshMapping mapping;
};

/// It shares each image for as long as some result holds it.
class PlacedTextures {
 public:
  /// A picture that the scene lacks is left out.
  TexturedMaterial of(const scene::Scene& scene, const scene::NamedMaterial& named);
  /// For a decal that lies `lift` above its surface, in the units of the label's width.
  TexturedMaterial of(const scene::Label& label, const std::shared_ptr<const TextureImage>& picture,
                      float lift);

 private:
  using Shared = std::shared_ptr<const TextureImage>;
  using Conversion = TextureImage (*)(TextureImage);
  /// Base colour, roughness and normals.
  using PatternTextures = std::array<TextureImage, 3>;

  /// What make() gives, which `kind` tells from all else that is made of this source.
  template <class Make>
  Shared derived(const Shared& source, std::uintptr_t kind, const Make& make);
  Shared converted(const Shared& source, Conversion convert);
  Shared picture_image(const scene::PictureFile& file, kernels::Map slot, Conversion convert);
  Shared pattern_image(const scene::NamedMaterial& named, kernels::Map slot);

  std::map<std::pair<const TextureImage*, std::uintptr_t>, std::weak_ptr<const TextureImage>> derived_;
  std::map<std::pair<scene::Pattern, int>, std::weak_ptr<const PatternTextures>> patterns_;
  std::map<std::weak_ptr<const TextureImage>, bool, std::owner_less<>> translucent_;
};

}  // namespace lucida::render
