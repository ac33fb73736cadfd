// Finds the material variant and the animation that a load's options name.
#pragma once

#include <optional>

#include "app/io/reading/load.h"

namespace lucida {

/// An index into scene.variants, or none for the default materials. Throws UsageError for an unknown name.
std::optional<std::size_t> chosen_variant(const Scene& scene, const LoadOptions& options);
/// An index into scene.animations, or none for the rest pose. Throws UsageError for an unknown name.
std::optional<std::size_t> chosen_animation(const Scene& scene, const LoadOptions& options);

}  // namespace lucida
