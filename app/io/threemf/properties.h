// 3MF's property resources: base materials, and the colours, textures and mixtures of the materials
// extension.
#pragma once

#include <map>

#include "app/io/threemf/xml.h"

namespace lucida::io::threemf {

struct TextureResource {
  /// In the package.
  std::string path;
  kernels::Wrap wrap_u = kernels::Wrap::kRepeat;
  kernels::Wrap wrap_v = kernels::Wrap::kRepeat;
  bool nearest = false;
};

/// What one property, or several blended, makes of a triangle's corner.
struct Layer {
  /// Of a base material.
  std::string_view name;
  /// Linear. It multiplies the texture.
  vec4 color{1};
  const TextureResource* texture = nullptr;
  vec2 uv{0};
  /// Metalness and roughness. Without them the surface is matt.
  std::optional<vec2> finish;
};

/// "#RRGGBB" or "#RRGGBBAA" in sRGB, as linear RGBA.
std::optional<vec4> parse_color(std::string_view text);

class Properties {
 public:
  /// Takes the tags of a model's resources in order, and passes over those that are no properties.
  void read(const Tag& tag);

  /// The surface, then the layers that lie over it by their alpha. Empty if the entry, or one that it names,
  /// does not exist.
  std::vector<Layer> layers(u32 group, u32 entry) const;

 private:
  struct Group {
    enum class Kind { kBase, kColors, kCoordinates, kComposites, kMulti, kFinishes };

    Kind kind = Kind::kBase;
    u32 finishes = kNone;
    /// The texture of coordinates, or the base materials of composites.
    u32 source = kNone;
    /// The base materials that composites mix, or the groups that multi-properties layer.
    std::vector<u32> members;
    /// By layer after the first. The others mix.
    std::vector<bool> multiplies;

    /// By entry: a colour, coordinates, or a finish.
    std::vector<vec4> values;
    std::vector<std::string> names;
    /// By entry, for each member: its share, or its entry.
    std::vector<std::vector<double>> shares;
    std::vector<std::vector<u32>> choices;
  };

  void read_resource(const Tag& tag);
  const Group* find(u32 group) const;
  std::optional<Layer> layer(u32 group, u32 entry) const;
  std::optional<vec4> mixture(const Group& composites, u32 entry) const;

  std::map<u32, Group> groups_;
  std::map<u32, TextureResource> textures_;
  /// The group that is being read.
  Group* open_ = nullptr;
};

}  // namespace lucida::io::threemf
