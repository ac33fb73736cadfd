#include "app/io/assimp/authored.h"

#include <algorithm>

#include <assimp/scene.h>
#include <glm/gtc/type_ptr.hpp>

#include "kernels/core/error.h"

namespace lucida::assimp {
namespace {

glm::dmat4 to_glm(const aiMatrix4x4& rows) { return transpose(glm::make_mat4(&rows.a1)); }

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

Wrap wrap_mode(aiTextureMapMode mode) {
  return mode == aiTextureMapMode_Clamp    ? Wrap::kClamp
         : mode == aiTextureMapMode_Mirror ? Wrap::kMirror
                                           : Wrap::kRepeat;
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

/// Interpolates between the keys around `tick`; `value` stays if there are none.
template <class Key, class Value>
void sample(const Key* first, unsigned count, double tick, Value& value) {
  if (count == 0) return;
  const std::span<const Key> keys(first, count);
  const auto next = std::ranges::upper_bound(keys, tick, {}, &Key::mTime);
  if (next == keys.begin() || next == keys.end()) {
    value = (next == keys.begin() ? keys.front() : keys.back()).mValue;
    return;
  }
  const Key& last = *(next - 1);
  Assimp::Interpolator<Key>()(value, last, *next,
                              static_cast<float>((tick - last.mTime) / (next->mTime - last.mTime)));
}

double ticks_a_second(const aiAnimation& animation) {
  return animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 25;
}

aiMatrix4x4 local_transform(const aiNode& node, const aiAnimation* animation, double seconds) {
  if (animation == nullptr) return node.mTransformation;
  const double tick = seconds * ticks_a_second(*animation);
  for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels)) {
    if (channel->mNodeName != node.mName) continue;
    aiVector3D scale;
    aiQuaternion rotation;
    aiVector3D position;
    node.mTransformation.Decompose(scale, rotation, position);
    sample(channel->mScalingKeys, channel->mNumScalingKeys, tick, scale);
    sample(channel->mRotationKeys, channel->mNumRotationKeys, tick, rotation);
    sample(channel->mPositionKeys, channel->mNumPositionKeys, tick, position);
    return {scale, rotation.Normalize(), position};
  }
  return node.mTransformation;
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

double duration_seconds(const aiAnimation& animation) {
  const double seconds = animation.mDuration / ticks_a_second(animation);
  return seconds > 0 && std::isfinite(seconds) ? seconds : 0;
}

std::vector<PosedNode> pose_nodes(const aiScene& source, const aiAnimation* animation, double seconds) {
  std::vector<PosedNode> nodes = {
      {source.mRootNode, to_glm(local_transform(*source.mRootNode, animation, seconds))}};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const PosedNode parent = nodes[i];
    for (const aiNode* child : std::span(parent.node->mChildren, parent.node->mNumChildren)) {
      nodes.push_back(
          {child, parent.world * to_glm(local_transform(*child, animation, seconds)), parent.depth + 1});
    }
  }
  return nodes;
}

std::vector<glm::mat4> skin_matrices(const aiMesh& mesh, const std::vector<PosedNode>& nodes,
                                     const glm::mat4& unskinned) {
  std::vector<glm::mat4> matrices(mesh.mNumVertices, glm::mat4(0));
  for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
    const auto joint =
        std::ranges::find_if(nodes, [bone](const PosedNode& n) { return n.node->mName == bone->mName; });
    if (joint == nodes.end()) continue;
    const glm::mat4 matrix = joint->world * to_glm(bone->mOffsetMatrix);
    for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
      if (weight.mVertexId >= matrices.size()) throw Error("a bone moves a vertex that does not exist");
      matrices[weight.mVertexId] += weight.mWeight * matrix;
    }
  }
  // The last entry is the sum of the weights.
  for (glm::mat4& matrix : matrices) matrix = matrix[3][3] > 0 ? matrix / matrix[3][3] : unskinned;
  return matrices;
}

}  // namespace lucida::assimp
