// The names that a scene's objects and materials have in Cryptomatte layers, and the ids that follow from
// them.
#pragma once

#include "app/scene/scene.h"
#include "kernels/film/id_mattes.h"

namespace lucida::batch {

/// MurmurHash3_x86_32 with a seed of 0.
u32 murmur_hash3(std::string_view text);
/// The specification's uint32_to_float32 of that: never zero, subnormal, infinite or not a number.
float matte_id(std::string_view name);

struct MatteNames {
  /// By the index of a node.
  std::vector<kernels::MatteIds> nodes;
  kernels::MatteIds ground{};
  /// By kind: JSON that gives each name its id.
  std::array<std::string, kernels::kMatteKinds> manifests;
};

/// An object goes by its name, or by its path if another has that name. Objects or materials that are still
/// alike are numbered. Hidden ones count, so hiding renames nothing.
MatteNames matte_names(const scene::Scene& scene, bool with_ground);

}  // namespace lucida::batch
