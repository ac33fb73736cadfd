// Makes meshes and materials of a 3MF object's triangles, by their properties, paint and extruders.
#pragma once

#include "app/io/reading/image_queue.h"
#include "app/io/threemf/model_part.h"
#include "app/io/threemf/slicer_project.h"

namespace lucida::io::threemf {

class Surfaces {
 public:
  Surfaces(const zip::Archive& package, const std::vector<vec4>& filaments, ImageQueue& images, Asset& asset);

  /// Appends a mesh for each material of the object, and returns them as primitives of no node. `extruder`
  /// colours the triangles that nothing else does.
  std::vector<Asset::Primitive> add(const Object& object, const Properties& properties,
                                    const std::map<u32, Volume>& runs, u32 extruder);

 private:
  /// What the triangles of one mesh have in common.
  struct Look {
    /// 0 is the surface itself.
    std::size_t level = 0;
    std::string_view name;
    const TextureResource* texture = nullptr;
    /// Negative for a matt surface.
    std::array<float, 2> finish{};
    /// White where the corners have the colours.
    std::array<float, 4> color{};
    bool translucent = false;

    auto operator<=>(const Look&) const = default;
  };
  class Splitter;

  u32 material_for(const Look& look, bool has_color);

  const zip::Archive& package_;
  const std::vector<vec4>& filaments_;
  std::vector<std::string> filament_names_;
  ImageQueue& images_;
  Asset& asset_;
  std::map<std::pair<Look, bool>, u32> materials_;
};

}  // namespace lucida::io::threemf
