// What a reader finds in a file, as plain lists that it can fill in parallel or pass between processes.
#pragma once

#include "app/scene/scene.h"

namespace lucida::io {

/// Its indices are into its own lists. finish_scene() makes a Scene of it.
struct Asset {
  /// A node as the file has it, without its content.
  struct FileNode {
    std::string name;
    /// kNone at the top of the file.
    u32 parent = kNone;
    glm::dmat4x3 local{1};
    /// Transform and visibility channels, which no other node has.
    u32 animation = kNone;
    /// For a copy of a skinned mesh: `local` applies after the joints, instead of being ignored.
    bool moves_skin = false;
  };

  /// One mesh of a node.
  struct Primitive {
    u32 node = 0;
    u32 mesh = 0;
    u32 material = 0;
    u32 skin = kNone;
    /// Weight channels, and for a skinned mesh its visibility.
    u32 animation = kNone;
    std::vector<float> morph_weights;
    /// What recentred() took from the mesh's positions. A skinned mesh has none.
    glm::dvec3 offset{0};
    /// Its faces are not lifted off others that they lie on.
    bool as_given = false;
  };

  /// A light or a camera of a node.
  struct Attachment {
    u32 node = 0;
    std::variant<scene::Light, scene::CameraInstance> content;
    /// Where the file defines it, for messages.
    std::string place;
    /// Channels of its own properties.
    u32 animation = kNone;
  };

  scene::Model model;
  /// Moves all the nodes.
  glm::dvec3 translation{0};
  /// They form trees.
  std::vector<FileNode> nodes;
  /// The scene keeps their order. Each node's first primitive comes before that of any later node.
  std::vector<Primitive> primitives;
  /// In the order of their nodes.
  std::vector<Attachment> attachments;
  std::vector<kernels::Mesh> meshes;
  std::vector<scene::NamedMaterial> materials;
  std::vector<kernels::Texture> textures;
  std::vector<TextureImage> images;
  /// Their joints index `nodes`, and their roots are not set.
  std::vector<scene::Skin> skins;
  std::vector<scene::Animation> animations;
};

/// Notes each warning once, and after the first hundred only that there are more.
void warn(Asset& asset, const std::string& warning);

/// Whether the channel has keys in order of time, finite numbers, and as many of them as its target needs.
/// Returns what is wrong, or null. A Property needs `width` numbers a key.
const char* channel_fault(const scene::Channel& channel, std::size_t width = 0);

}  // namespace lucida::io
