// What an animation changes besides transforms: visibility, lights, cameras, materials and their textures.
#pragma once

#include "app/scene/scene.h"

namespace lucida::scene {

/// Each has the meaning and the unit that glTF gives it. A channel of one that combines with another, such as
/// a colour with its strength, comes with both their values at rest.
enum class Property : u8 {
  /// A node is hidden if any slot says so.
  kVisible,
  /// The slot is the morph target.
  kMorphWeight,

  kLightColor,
  kIntensity,
  /// A sun's intensity.
  kIlluminance,
  kRange,
  kInnerAngle,
  kOuterAngle,
  kFieldOfView,
  kHalfHeight,

  kBaseColor,
  kMetallic,
  kRoughness,
  kEmissiveColor,
  kEmissiveStrength,
  kAlphaCutoff,
  kNormalScale,
  kSpecular,
  kSpecularColor,
  kIor,
  kTransmission,
  kClearcoat,
  kClearcoatRoughness,
  kClearcoatNormalScale,
  kSheenColor,
  kSheenRoughness,
  kAnisotropy,
  kAnisotropyRotation,
  kIridescence,
  kIridescenceIor,
  kThinnestFilm,
  kThickestFilm,
  kDispersion,
  kDiffuseTransmission,
  kDiffuseTransmissionColor,
  kThickness,
  kAttenuationColor,
  kAttenuationDistance,

  /// The slot is a kernels::Map.
  kUvOffset,
  kUvRotation,
  kUvScale,
};

/// False while the node's own animation hides it.
bool shown_at(const Scene& scene, const Node& node, const Time& time);
/// The node's light. What the user has changed in it stays as it is.
Light light_at(const Scene& scene, const Node& node, const Time& time);
CameraInstance lens_at(const Scene& scene, const Node& node, const Time& time);
/// The scene with its materials and textures as they are at the time, under the user's changes. It is for
/// rendering, and must not be edited or saved.
Scene with_materials_at(Scene scene, const Time& time);

/// For a model whose lengths are all multiplied by `scale`.
void rescale(Animation& animation, double scale);

/// KHR_texture_transform's matrix.
glm::mat3x2 uv_transform(vec2 offset, float rotation, vec2 scale);
/// Of a volume that leaves this colour of white light after the distance. A distance of 0 is endless.
vec3 extinction(vec3 color, float distance);

}  // namespace lucida::scene
