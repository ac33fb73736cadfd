// Reads a glTF file's animations as channels of its nodes, lights, cameras and materials.
#pragma once

#include <map>

#include "app/io/gltf/pointers.h"

namespace lucida::io::gltf {

class Animations {
 public:
  /// Also lists the clips in the asset's model. A broken one is a warning, and has no channels. A broken
  /// pointer costs only its own channel.
  Animations(const Document& document, Asset& asset);

  bool has(Owner owner) const { return channels_.contains(owner); }
  /// Appends one animation with these owners' channels to the asset, and returns its index, or kNone if they
  /// have none. A node's transform and weights can be taken only once.
  u32 add(const std::vector<Owner>& owners, scene::Animation animation = {});

 private:
  void read_clip(const Json& animation, u32 clip);

  const Document& document_;
  Asset& asset_;
  /// An owner has at most one channel for each property in each clip.
  std::map<Owner, std::vector<scene::Channel>> channels_;
};

}  // namespace lucida::io::gltf
