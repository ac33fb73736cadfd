#include "app/io/assimp/materials.h"

#include <assimp/scene.h>

namespace lucida::io::assimp {
namespace {

std::optional<float> number(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
  float value = 0;
  if (material.Get(key, type, index, value) != AI_SUCCESS || !is_finite(value)) return std::nullopt;
  return value;
}

std::optional<vec3> color(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
  aiColor3D c;
  if (material.Get(key, type, index, c) != AI_SUCCESS || !is_finite(vec3(c.r, c.g, c.b))) return std::nullopt;
  return vec3(c.r, c.g, c.b);
}

kernels::Wrap wrap_mode(aiTextureMapMode mode) {
  return mode == aiTextureMapMode_Clamp    ? kernels::Wrap::kClamp
         : mode == aiTextureMapMode_Mirror ? kernels::Wrap::kMirror
                                           : kernels::Wrap::kRepeat;
}

/// The first of these kinds of map that the material has.
PhongMap map_from(const aiScene& source, const aiMaterial& material,
                  std::initializer_list<aiTextureType> types) {
  for (const aiTextureType type : types) {
    aiString path;
    unsigned uv_set = 0;
    aiTextureMapMode modes[3] = {};
    if (material.GetTexture(type, 0, &path, nullptr, &uv_set, nullptr, nullptr, modes) != AI_SUCCESS)
      continue;
    PhongMap map{path.C_Str()};
    // A height of 0 marks a whole image file, with its size in the width.
    if (const aiTexture* inside = source.GetEmbeddedTexture(path.C_Str());
        inside != nullptr && inside->mHeight == 0) {
      map.embedded = {reinterpret_cast<const u8*>(inside->pcData), inside->mWidth};
    }
    aiUVTransform transform;
    material.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
    if (is_finite(transform.mScaling.SquareLength() + transform.mTranslation.SquareLength())) {
      map.scale = {transform.mScaling.x, transform.mScaling.y};
      map.offset = {transform.mTranslation.x, transform.mTranslation.y};
    }
    map.wrap_u = wrap_mode(modes[0]);
    map.wrap_v = wrap_mode(modes[1]);
    map.uv_set = uv_set == 1 ? 1 : 0;
    return map;
  }
  return {};
}

}  // namespace

PhongMaterial material_from(const aiScene& source, const aiMaterial& material) {
  const auto map = [&](std::initializer_list<aiTextureType> types) {
    return map_from(source, material, types);
  };
  PhongMaterial m{material.GetName().C_Str()};
  m.diffuse_map = map({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
  m.emission_map = map({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
  m.opacity_map = map({aiTextureType_OPACITY});
  m.roughness_map = map({aiTextureType_DIFFUSE_ROUGHNESS});
  m.metallic_map = map({aiTextureType_METALNESS});
  m.normal_map = map({aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS});
  m.bump_map = map({aiTextureType_HEIGHT});

  // In these formats a map takes the colour's place.
  if (!m.diffuse_map) m.diffuse = color(material, AI_MATKEY_COLOR_DIFFUSE);
  m.emission = color(material, AI_MATKEY_COLOR_EMISSIVE);
  m.shininess = number(material, AI_MATKEY_SHININESS);
  m.roughness = number(material, AI_MATKEY_ROUGHNESS_FACTOR);
  m.metallic = number(material, AI_MATKEY_METALLIC_FACTOR);
  // Their specular colours are highlights for a rasteriser, far brighter than any dielectric reflects.
  if (color(material, AI_MATKEY_COLOR_SPECULAR).value_or(vec3(0)) != vec3(0) && m.shininess > 0.0F)
    m.specular_level = 1;
  // Several exporters invert transparency, which would hide the whole model.
  if (const float opacity = number(material, AI_MATKEY_OPACITY).value_or(1); opacity > 0) m.opacity = opacity;
  return m;
}

}  // namespace lucida::io::assimp
