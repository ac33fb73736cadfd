#include "app/io/assimp/rig.h"

#include <algorithm>

#include <assimp/scene.h>
#include <glm/gtc/type_ptr.hpp>

#include "app/base/wording.h"
#include "app/io/prepare/mesh_ops.h"

namespace lucida::io::assimp {
namespace {

glm::mat4 to_glm(const aiMatrix4x4& rows) { return transpose(glm::make_mat4(&rows.a1)); }
vec3 to_glm(const aiVector3D& v) { return {v.x, v.y, v.z}; }
vec4 to_glm(const aiQuaternion& q) { return {q.x, q.y, q.z, q.w}; }
std::string_view text_of(const aiString& name) { return {name.data, name.length}; }

scene::Transform decomposed(const aiMatrix4x4& matrix) {
  aiVector3D scale;
  aiQuaternion rotation;
  aiVector3D position;
  matrix.Decompose(scale, rotation, position);
  const scene::Transform rest{to_glm(position), to_glm(rotation), to_glm(scale)};
  return std::isfinite(length(rest.translation) + length(rest.rotation) + length(rest.scale))
             ? rest
             : scene::Transform();
}

std::vector<scene::Channel> read_track(const aiNodeAnim& track, u32 clip, double ticks_per_second) {
  std::vector<scene::Channel> channels;
  const auto add = [&](scene::Channel::Target target, const auto* keys, unsigned count) {
    if (count == 0) return;
    scene::Channel& channel = channels.emplace_back(scene::Channel{clip, target});
    for (const auto& key : std::span(keys, count)) {
      channel.times.push_back(static_cast<float>(key.mTime / ticks_per_second));
      const auto value = to_glm(key.mValue);
      for (int c = 0; c < value.length(); ++c) channel.values.push_back(value[c]);
    }
  };
  add(scene::Channel::Target::kTranslation, track.mPositionKeys, track.mNumPositionKeys);
  add(scene::Channel::Target::kRotation, track.mRotationKeys, track.mNumRotationKeys);
  add(scene::Channel::Target::kScale, track.mScalingKeys, track.mNumScalingKeys);
  return channels;
}

}  // namespace

Rig::Rig(const aiScene& source, Loading& loading, Asset& asset) : loading_(loading), asset_(asset) {
  add_nodes(*source.mRootNode);
  for (const aiAnimation* animation : std::span(source.mAnimations, source.mNumAnimations))
    add_clip(*animation);
}

void Rig::add_nodes(const aiNode& root) {
  std::vector<u32> depths;
  const auto add = [&](const aiNode& node, u32 parent) {
    loading_.check_depth(depths.emplace_back(parent == kNone ? 0 : depths[parent] + 1), "the nodes");
    if (node.mNumMeshes != 1 || node.mNumChildren > 0) loading_.add_nodes(1);
    by_name_[text_of(node.mName)].push_back(static_cast<u32>(nodes_.size()));
    nodes_.push_back(&node);
    asset_.nodes.push_back(
        {short_name(node.mName.C_Str()), parent, glm::dmat4(to_glm(node.mTransformation))});
  };
  add(root, kNone);
  for (u32 i = 0; i < nodes_.size(); ++i) {
    for (const aiNode* child : std::span(nodes_[i]->mChildren, nodes_[i]->mNumChildren)) add(*child, i);
  }
}

void Rig::add_clip(const aiAnimation& source) {
  const auto index = static_cast<u32>(asset_.model.clips.size());
  const std::string name = source.mName.length > 0 ? short_name(source.mName.C_Str()) : std::to_string(index);
  const double ticks_per_second = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : 25;
  const double seconds = source.mDuration / ticks_per_second;
  asset_.model.clips.push_back({name, seconds > 0 && std::isfinite(seconds) ? seconds : 0});

  std::map<std::string_view, std::vector<scene::Channel>> tracks;
  for (const aiNodeAnim* track : std::span(source.mChannels, source.mNumChannels)) {
    std::vector<scene::Channel> channels = read_track(*track, index, ticks_per_second);
    for (const scene::Channel& channel : channels) {
      if (const char* fault = channel_fault(channel))
        return warn(asset_, "the animation " + in_quotes(name) + " " + fault);
    }
    if (!channels.empty()) tracks.try_emplace(text_of(track->mNodeName), std::move(channels));
  }

  for (const auto& [node_name, channels] : tracks) {
    const auto named = by_name_.find(node_name);
    if (named == by_name_.end()) continue;
    for (const u32 node : named->second) {
      u32& animation = asset_.nodes[node].animation;
      if (animation == kNone) {
        animation = static_cast<u32>(asset_.animations.size());
        asset_.animations.push_back({decomposed(nodes_[node]->mTransformation)});
      }
      for (const scene::Channel& channel : channels) {
        loading_.add_unpacked(sizeof(scene::Channel) +
                              sizeof(float) * (channel.times.size() + channel.values.size()));
        asset_.animations[animation].channels.push_back(channel);
      }
    }
  }
}

u32 Rig::add_skin(const aiMesh& source, u32 node, kernels::Mesh& mesh) {
  scene::Skin skin;
  std::vector<std::span<const aiVertexWeight>> weights;
  std::vector<u32> counts(mesh.positions.size());
  std::size_t width = 1;
  for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
    const auto named = by_name_.find(text_of(bone->mName));
    // assimp gives zeros for the bones of a COLLADA skin that leaves out its bind shape.
    if (named == by_name_.end() || !(bone->mOffsetMatrix.d4 > 0)) continue;
    skin.joints.push_back({named->second.front()});
    skin.inverse_binds.push_back(to_glm(bone->mOffsetMatrix));
    for (const aiVertexWeight& weight : weights.emplace_back(bone->mWeights, bone->mNumWeights)) {
      if (weight.mVertexId >= counts.size()) throw Error("a bone moves a vertex that does not exist");
      if (weight.mWeight != 0) width = std::max<std::size_t>(width, ++counts[weight.mVertexId]);
    }
  }

  loading_.add_unpacked(counts.size() * width * sizeof(kernels::JointWeight));
  mesh.influences.resize(counts.size() * width);
  std::ranges::fill(counts, 0);
  const auto bones = static_cast<u32>(weights.size());
  for (u32 joint = 0; joint < bones; ++joint) {
    for (const auto& [vertex, weight] : weights[joint]) {
      if (weight != 0) mesh.influences[vertex * width + counts[vertex]++] = {joint, weight};
    }
  }
  bool all_moved = bones > 0;
  for (std::size_t i = 0; i < counts.size(); ++i)
    all_moved &= normalize_weights(std::span(mesh.influences).subspan(i * width, width), bones);
  if (!all_moved) {
    skin.joints.push_back({node});
    skin.inverse_binds.emplace_back(1);
  }
  asset_.skins.push_back(std::move(skin));
  return static_cast<u32>(asset_.skins.size() - 1);
}

}  // namespace lucida::io::assimp
