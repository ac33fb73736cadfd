#include "app/scene/properties.h"

#include <algorithm>
#include <map>

#include <glm/trigonometric.hpp>

#include "app/scene/fields.h"
#include "app/scene/material_edits.h"

namespace lucida::scene {
namespace {

using P = Property;

/// Far beyond any property, yet products of two are still floats.
constexpr double kLargestValue = 1e15;

/// An animation's properties at one time.
class PropertyValues {
 public:
  PropertyValues(const Scene& scene, const Animation* animation, Id<Model> model, const Time& time) {
    const auto is_property = [](const Channel& channel) {
      return channel.target == Channel::Target::kProperty;
    };
    if (animation == nullptr || std::ranges::none_of(animation->channels, is_property)) return;
    const u32 clip = model && time.seconds >= 0 ? chosen_clip(scene.models[model], time.clip) : kNone;
    for (const Channel& channel : animation->channels) {
      const bool rests = channel.clip == kNone;
      if (!is_property(channel) || (!rests && channel.clip != clip)) continue;
      Value& value = values_[{channel.property, channel.slot}];
      if (value.moves) continue;
      value.moves = !rests;
      const std::vector<double> numbers = channel.at(time.seconds - time.since_opening);
      for (int c = 0; c < std::min<std::ptrdiff_t>(4, std::ssize(numbers)); ++c)
        value.numbers[c] = static_cast<float>(std::clamp(numbers[c], -kLargestValue, kLargestValue));
    }
  }
  PropertyValues(const Scene& scene, const Node& node, const Time& time)
      : PropertyValues(scene, scene.animations.find(node.animation), node.model, time) {}

  bool moves(Property property, u32 slot = 0) const {
    const auto found = values_.find({property, slot});
    return found != values_.end() && found->second.moves;
  }
  bool any_moves() const {
    return std::ranges::any_of(values_, [](const auto& entry) { return entry.second.moves; });
  }
  bool hides() const {
    return std::ranges::any_of(values_, [](const auto& entry) {
      return entry.first.first == P::kVisible && entry.second.numbers.x == 0;
    });
  }
  /// Its value at rest unless it moves; zero if it has neither.
  vec4 operator()(Property property, u32 slot = 0) const {
    const auto found = values_.find({property, slot});
    return found == values_.end() ? vec4(0) : found->second.numbers;
  }

  /// Each leaves the field alone unless the property moves.
  void set(float& field, Property property, float lo = 0, float hi = 1) const {
    if (moves(property)) field = std::clamp((*this)(property).x, lo, hi);
  }
  void set(vec3& field, Property property, float hi = 1) const {
    if (moves(property)) field = clamp(vec3((*this)(property)), 0.0F, hi);
  }

 private:
  struct Value {
    vec4 numbers{0};
    bool moves = false;
  };

  std::map<std::pair<Property, u32>, Value> values_;
};

Light animated_light(const PropertyValues& now, Light light) {
  const Property strength = light.kind == Light::Kind::kSun ? P::kIlluminance : P::kIntensity;
  if (now.moves(P::kLightColor) || now.moves(strength)) {
    const vec3 color = max(vec3(now(P::kLightColor)), 0.0F);
    const float peak = max_component(color);
    light.intensity = peak * std::max(now(strength).x, 0.0F);
    if (peak > 0) light.color = color / peak;
  }
  now.set(light.range, P::kRange, 0, kInfinity);
  const auto degrees = [&now](Property angle) { return std::clamp(glm::degrees(now(angle).x), 0.0F, 90.0F); };
  if (now.moves(P::kInnerAngle)) light.inner_angle = degrees(P::kInnerAngle);
  if (now.moves(P::kOuterAngle)) light.outer_angle = degrees(P::kOuterAngle);
  return light;
}

void animate_layers(const PropertyValues& now, kernels::Material& m) {
  now.set(m.clearcoat, P::kClearcoat);
  now.set(m.clearcoat_roughness, P::kClearcoatRoughness);
  now.set(m.clearcoat_normal_scale, P::kClearcoatNormalScale, -1e6, 1e6);
  now.set(m.sheen_color, P::kSheenColor);
  now.set(m.sheen_roughness, P::kSheenRoughness);
  now.set(m.anisotropy, P::kAnisotropy);
  now.set(m.anisotropy_rotation, P::kAnisotropyRotation, -kInfinity, kInfinity);
  now.set(m.iridescence, P::kIridescence);
  now.set(m.iridescence_ior, P::kIridescenceIor, 1, 1000);
  now.set(m.iridescence_thickness.x, P::kThinnestFilm, 0, 1e6);
  now.set(m.iridescence_thickness.y, P::kThickestFilm, 0, 1e6);
  now.set(m.diffuse_transmission, P::kDiffuseTransmission);
  now.set(m.diffuse_transmission_color, P::kDiffuseTransmissionColor);
}

void animate_volume(const PropertyValues& now, kernels::Material& m) {
  now.set(m.transmission, P::kTransmission);
  now.set(m.dispersion, P::kDispersion, 0, 100);
  if (now.moves(P::kThickness)) {
    m.solid = now(P::kThickness).x > 0;
    m.cull_back_faces = !m.double_sided && !m.solid;
  }
  if (!now.moves(P::kThickness) && !now.moves(P::kAttenuationColor) && !now.moves(P::kAttenuationDistance))
    return;
  const vec3 albedo = m.medium.scattering / max(m.medium.absorption + m.medium.scattering, 1e-30F);
  const vec3 total = extinction(now(P::kAttenuationColor), now(P::kAttenuationDistance).x);
  m.medium.scattering = total * albedo;
  m.medium.absorption = total - m.medium.scattering;
}

kernels::Material animated_material(const PropertyValues& now, kernels::Material m) {
  now.set(m.base_color, P::kBaseColor);
  if (now.moves(P::kBaseColor) && m.alpha_mode != kernels::AlphaMode::kOpaque)
    m.alpha = clamp01(now(P::kBaseColor).w);
  now.set(m.alpha_cutoff, P::kAlphaCutoff, 0, 2);
  if (m.unlit) return m;
  now.set(m.metallic, P::kMetallic);
  now.set(m.roughness, P::kRoughness);
  now.set(m.normal_scale, P::kNormalScale, -1e6, 1e6);
  now.set(m.specular, P::kSpecular);
  now.set(m.specular_color, P::kSpecularColor, 1e6);
  if (!m.specular_glossiness) now.set(m.ior, P::kIor, 1, 1000);
  if (now.moves(P::kEmissiveColor) || now.moves(P::kEmissiveStrength))
    m.emission = max(vec3(now(P::kEmissiveColor)), 0.0F) * std::max(now(P::kEmissiveStrength).x, 0.0F);
  animate_layers(now, m);
  animate_volume(now, m);
  return m;
}

void animate_textures(const PropertyValues& now, const kernels::Material& m,
                      Table<kernels::Texture>& textures) {
  for (u32 slot = 0; slot < kernels::kMapCount; ++slot) {
    if (m.has_map(static_cast<kernels::Map>(slot)) &&
        (now.moves(P::kUvOffset, slot) || now.moves(P::kUvRotation, slot) || now.moves(P::kUvScale, slot))) {
      textures.edit({m.maps[slot]}).transform =
          uv_transform(now(P::kUvOffset, slot), now(P::kUvRotation, slot).x, now(P::kUvScale, slot));
    }
  }
}

}  // namespace

bool shown_at(const Scene& scene, const Node& node, const Time& time) {
  return !node.animation || !PropertyValues(scene, node, time).hides();
}

Light light_at(const Scene& scene, const Node& node, const Time& time) {
  const auto& own = std::get<Light>(node.content);
  const PropertyValues now(scene, node, time);
  if (!now.any_moves()) return own;
  const auto& as_read = std::get<Light>(scene.file_nodes[node.origin].content);
  return changed(animated_light(now, as_read), light_fields(), differences(own, as_read, light_fields()));
}

CameraInstance lens_at(const Scene& scene, const Node& node, const Time& time) {
  CameraInstance lens = std::get<CameraInstance>(node.content);
  const PropertyValues now(scene, node, time);
  if (lens.orthographic && now.moves(P::kHalfHeight)) lens.half_height = std::abs(now(P::kHalfHeight).x);
  if (!lens.orthographic && now.moves(P::kFieldOfView))
    lens.half_height = std::tan(std::clamp(now(P::kFieldOfView).x, 1e-4F, 3.14F) / 2.0);
  return lens;
}

Scene with_materials_at(Scene scene, const Time& time) {
  if (time.seconds < 0) return scene;
  std::map<u32, kernels::Material> animated;
  scene.animations.for_each([&](Id<Animation> /*id*/, const Animation& animation) {
    if (animation.material == kNone) return;
    const NamedMaterial& as_read = scene.file_materials[{animation.material}];
    const PropertyValues now(scene, &animation, as_read.model, time);
    if (!now.any_moves()) return;
    animated[animation.material] = animated_material(now, as_read.material);
    animate_textures(now, as_read.material, scene.textures);
  });
  if (animated.empty()) return scene;
  Table<NamedMaterial>(scene.materials).for_each([&](Id<NamedMaterial> id, const NamedMaterial& named) {
    const auto found = animated.find(named.origin.index);
    if (found == animated.end()) return;
    const kernels::Material m = named.changes ? changed(found->second, named.changes->fields) : found->second;
    if (m != named.material) scene.materials.edit(id).material = m;
  });
  return scene;
}

void rescale(Animation& animation, double scale) {
  for (Channel& channel : animation.channels) {
    if (channel.target != Channel::Target::kProperty) continue;
    const Property p = channel.property;
    const bool length = p == P::kRange || p == P::kHalfHeight || p == P::kAttenuationDistance;
    // Irradiance falls with the square of the distance.
    const double factor = length ? scale : p == P::kIntensity ? scale * scale : 1;
    for (float& value : channel.values)
      value = static_cast<float>(std::clamp(value * factor, -kLargestValue, kLargestValue));
  }
}

glm::mat3x2 uv_transform(vec2 offset, float rotation, vec2 scale) {
  // Counter-clockwise on the image, where V runs down.
  const vec2 turn(std::cos(rotation), std::sin(rotation));
  return {scale.x * vec2(turn.x, -turn.y), scale.y * vec2(turn.y, turn.x), offset};
}

vec3 extinction(vec3 color, float distance) {
  return distance > 0 ? abs(log(clamp(color, 1e-9F, 1.0F))) / std::max(distance, 1e-20F) : vec3(0);
}

}  // namespace lucida::scene
