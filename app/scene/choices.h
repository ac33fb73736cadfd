// What every reader shares: picking a variant or an animation, and noting a warning.
#pragma once

#include <optional>

#include "app/scene/load.h"

namespace lucida {

/// An index into scene.variants, or none for the default materials. Throws UsageError for an unknown name.
std::optional<std::size_t> chosen_variant(const Scene& scene, const LoadOptions& options);
/// An index into scene.animations, or none for the rest pose. Throws UsageError for an unknown name.
std::optional<std::size_t> chosen_animation(const Scene& scene, const LoadOptions& options);

/// Notes each warning once, and after the first hundred only that there are more.
void warn(Scene& scene, const std::string& warning);

}  // namespace lucida
