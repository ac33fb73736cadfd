// What the JSON pointers of KHR_animation_pointer stand for.
#pragma once

#include <optional>

#include "app/io/gltf/document.h"

namespace lucida::io::gltf {

/// Something in the file that channels belong to.
struct Owner {
  /// A node's weights and visibility are apart from it, since other nodes of the scene may come to have them.
  enum class Kind : u8 { kNode, kWeights, kVisibility, kLight, kCamera, kMaterial };

  Kind kind = Kind::kNode;
  u32 index = 0;

  auto operator<=>(const Owner&) const = default;
};

struct Pointee {
  Owner owner;
  /// Without clips or keys. One texture may fill two slots, and what has no part in the picture has none.
  std::vector<scene::Channel> channels;
  /// Numbers in a key; 0 for a node's transform and weights, whose Target says.
  u32 width = 0;
};

/// Throws for what the file lacks, and for what Lucida cannot animate.
Pointee resolve_pointer(const Document& document, const Json& pointer);
/// `path` leads from the node. None if Lucida cannot animate it.
std::optional<Pointee> resolve_in_node(u32 node, std::string_view path);

/// Adds the values at rest that the owner's channels combine with: see scene::Property.
void add_rest_values(const Document& document, Owner owner, std::vector<scene::Channel>& channels);

}  // namespace lucida::io::gltf
