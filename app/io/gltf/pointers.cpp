#include "app/io/gltf/pointers.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "app/base/wording.h"
#include "app/scene/properties.h"

namespace lucida::io::gltf {
namespace {

using scene::Property;
using OwnerKind = Owner::Kind;

/// A path from its owner. "@" stands for "extensions/KHR_materials_".
struct PropertyPath {
  OwnerKind owner;
  std::string_view path;
  Property property;
  u32 width = 1;
  /// glTF's default, for one that combines with another.
  std::optional<float> rest;
};

constexpr OwnerKind kOfMaterial = OwnerKind::kMaterial;
constexpr auto kPropertyPaths = std::to_array<PropertyPath>({
    {OwnerKind::kLight, "color", Property::kLightColor, 3, 1},
    {OwnerKind::kLight, "intensity", Property::kIntensity, 1, 1},
    {OwnerKind::kLight, "range", Property::kRange},
    {OwnerKind::kLight, "spot/innerConeAngle", Property::kInnerAngle},
    {OwnerKind::kLight, "spot/outerConeAngle", Property::kOuterAngle},
    {OwnerKind::kCamera, "perspective/yfov", Property::kFieldOfView},
    {OwnerKind::kCamera, "orthographic/ymag", Property::kHalfHeight},
    {kOfMaterial, "pbrMetallicRoughness/baseColorFactor", Property::kBaseColor, 4},
    {kOfMaterial, "pbrMetallicRoughness/metallicFactor", Property::kMetallic},
    {kOfMaterial, "pbrMetallicRoughness/roughnessFactor", Property::kRoughness},
    {kOfMaterial, "emissiveFactor", Property::kEmissiveColor, 3, 0},
    {kOfMaterial, "alphaCutoff", Property::kAlphaCutoff},
    {kOfMaterial, "normalTexture/scale", Property::kNormalScale},
    {kOfMaterial, "@emissive_strength/emissiveStrength", Property::kEmissiveStrength, 1, 1},
    {kOfMaterial, "@specular/specularFactor", Property::kSpecular},
    {kOfMaterial, "@specular/specularColorFactor", Property::kSpecularColor, 3},
    {kOfMaterial, "@ior/ior", Property::kIor},
    {kOfMaterial, "@transmission/transmissionFactor", Property::kTransmission},
    {kOfMaterial, "@clearcoat/clearcoatFactor", Property::kClearcoat},
    {kOfMaterial, "@clearcoat/clearcoatRoughnessFactor", Property::kClearcoatRoughness},
    {kOfMaterial, "@clearcoat/clearcoatNormalTexture/scale", Property::kClearcoatNormalScale},
    {kOfMaterial, "@sheen/sheenColorFactor", Property::kSheenColor, 3},
    {kOfMaterial, "@sheen/sheenRoughnessFactor", Property::kSheenRoughness},
    {kOfMaterial, "@anisotropy/anisotropyStrength", Property::kAnisotropy},
    {kOfMaterial, "@anisotropy/anisotropyRotation", Property::kAnisotropyRotation},
    {kOfMaterial, "@iridescence/iridescenceFactor", Property::kIridescence},
    {kOfMaterial, "@iridescence/iridescenceIor", Property::kIridescenceIor},
    {kOfMaterial, "@iridescence/iridescenceThicknessMinimum", Property::kThinnestFilm},
    {kOfMaterial, "@iridescence/iridescenceThicknessMaximum", Property::kThickestFilm},
    {kOfMaterial, "@dispersion/dispersion", Property::kDispersion},
    {kOfMaterial, "@diffuse_transmission/diffuseTransmissionFactor", Property::kDiffuseTransmission},
    {kOfMaterial, "@diffuse_transmission/diffuseTransmissionColorFactor", Property::kDiffuseTransmissionColor,
     3},
    {kOfMaterial, "@volume/thicknessFactor", Property::kThickness},
    {kOfMaterial, "@volume/attenuationColor", Property::kAttenuationColor, 3, 1},
    {kOfMaterial, "@volume/attenuationDistance", Property::kAttenuationDistance, 1, 0},
});

/// From a texture.
constexpr std::string_view kUvTransform = "/extensions/KHR_texture_transform/";
constexpr auto kUvPaths = std::to_array<PropertyPath>({{kOfMaterial, "offset", Property::kUvOffset, 2, 0},
                                                       {kOfMaterial, "rotation", Property::kUvRotation, 1, 0},
                                                       {kOfMaterial, "scale", Property::kUvScale, 2, 1}});

/// By kernels::Map.
constexpr std::array<std::string_view, kernels::kMapCount> kTexturePaths = {
    "pbrMetallicRoughness/baseColorTexture",
    "pbrMetallicRoughness/metallicRoughnessTexture",
    "pbrMetallicRoughness/metallicRoughnessTexture",
    "normalTexture",
    "emissiveTexture",
    "no opacity map",
    "@specular/specularTexture",
    "@specular/specularColorTexture",
    "@transmission/transmissionTexture",
    "@clearcoat/clearcoatTexture",
    "@clearcoat/clearcoatRoughnessTexture",
    "@clearcoat/clearcoatNormalTexture",
    "@sheen/sheenColorTexture",
    "@sheen/sheenRoughnessTexture",
    "@anisotropy/anisotropyTexture",
    "@iridescence/iridescenceTexture",
    "@iridescence/iridescenceThicknessTexture",
    "@diffuse_transmission/diffuseTransmissionTexture",
    "@diffuse_transmission/diffuseTransmissionColorTexture"};

/// The starts of paths to what Lucida does not read.
constexpr auto kUnreadPaths =
    std::to_array<std::string_view>({"occlusionTexture/", "@volume/thicknessTexture/", "perspective/z",
                                     "perspective/aspectRatio", "orthographic/z", "orthographic/xmag"});

/// In the order of Channel::Target.
constexpr auto kNodePaths = std::to_array<std::string_view>({"translation", "rotation", "scale", "weights"});
constexpr std::string_view kVisiblePath = "extensions/KHR_node_visibility/visible";

std::string spelled_out(std::string_view path) {
  return path.starts_with('@') ? "extensions/KHR_materials_" + std::string(path.substr(1))
                               : std::string(path);
}

Json follow(Json value, std::string_view path) {
  for (std::size_t slash = 0; slash != std::string_view::npos; path.remove_prefix(slash + 1)) {
    slash = path.find('/');
    value = value[std::string(path.substr(0, slash))];
  }
  return value;
}

Json list_of(const Document& document, OwnerKind kind) {
  return kind == OwnerKind::kLight      ? document["extensions"]["KHR_lights_punctual"]["lights"]
         : kind == OwnerKind::kCamera   ? document["cameras"]
         : kind == OwnerKind::kMaterial ? document["materials"]
                                        : document["nodes"];
}

/// Removes the prefix, a number and the slash after that from the front of `text`, if it has them.
std::optional<u32> take_index(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return std::nullopt;
  u32 index = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + prefix.size(), last, index);
  if (error != std::errc() || (end != last && *end != '/')) return std::nullopt;
  text = {end == last ? end : end + 1, last};
  return index;
}

scene::Channel property_channel(Property property, u32 slot = 0) {
  return {.target = scene::Channel::Target::kProperty, .property = property, .slot = slot};
}

/// A sun's intensity has another unit.
Property property_of(const PropertyPath& row, const Json& owner) {
  const bool sun = row.property == Property::kIntensity && owner["type"].text() == "directional";
  return sun ? Property::kIlluminance : row.property;
}

std::optional<Pointee> resolve_property(Owner owner, const Json& source, std::string_view path) {
  for (const PropertyPath& row : kPropertyPaths) {
    if (row.owner == owner.kind && spelled_out(row.path) == path)
      return Pointee{owner, {property_channel(property_of(row, source))}, row.width};
  }
  Pointee found{owner};
  for (u32 slot = 0; slot < kernels::kMapCount && owner.kind == kOfMaterial; ++slot) {
    for (const PropertyPath& row : kUvPaths) {
      if (spelled_out(kTexturePaths[slot]).append(kUvTransform).append(row.path) != path) continue;
      found.channels.push_back(property_channel(row.property, slot));
      found.width = row.width;
    }
  }
  const auto leads_there = [path](std::string_view start) { return path.starts_with(spelled_out(start)); };
  if (found.channels.empty() && std::ranges::none_of(kUnreadPaths, leads_there)) return std::nullopt;
  return found;
}

}  // namespace

std::optional<Pointee> resolve_in_node(u32 node, std::string_view path) {
  if (const auto* found = std::ranges::find(kNodePaths, path); found != kNodePaths.end()) {
    return Pointee{{path == "weights" ? OwnerKind::kWeights : OwnerKind::kNode, node},
                   {{.target = static_cast<scene::Channel::Target>(found - kNodePaths.begin())}}};
  }
  if (path == kVisiblePath)
    return Pointee{{OwnerKind::kVisibility, node}, {property_channel(Property::kVisible, node)}, 1};
  const std::optional<u32> target = take_index(path, "weights/");
  if (!target || !path.empty()) return std::nullopt;
  return Pointee{{OwnerKind::kWeights, node}, {property_channel(Property::kMorphWeight, *target)}, 1};
}

Pointee resolve_pointer(const Document& document, const Json& pointer) {
  std::string_view path = pointer.long_text();
  constexpr std::array kLists = {std::pair("/nodes/", OwnerKind::kNode),
                                 std::pair("/materials/", kOfMaterial),
                                 std::pair("/cameras/", OwnerKind::kCamera),
                                 std::pair("/extensions/KHR_lights_punctual/lights/", OwnerKind::kLight)};
  for (const auto& [prefix, kind] : kLists) {
    const std::optional<u32> index = take_index(path, prefix);
    if (!index) continue;
    const Json list = list_of(document, kind);
    if (*index >= list.size()) pointer.fail("names " + list.at(*index).place() + ", which does not exist");
    const std::optional<Pointee> found = kind == OwnerKind::kNode
                                             ? resolve_in_node(*index, path)
                                             : resolve_property({kind, *index}, list.at(*index), path);
    if (found) return *found;
    break;
  }
  pointer.fail("names " + in_quotes(pointer.long_text()) + ", which Lucida does not animate");
}

void add_rest_values(const Document& document, Owner owner, std::vector<scene::Channel>& channels) {
  const Json source = list_of(document, owner.kind).at(owner.index);
  const auto add = [&channels](Property property, u32 slot, std::vector<float> values) {
    channels.push_back({kNone,
                        scene::Channel::Target::kProperty,
                        scene::Channel::Interpolation::kStep,
                        {0},
                        std::move(values),
                        property,
                        slot});
  };
  const auto add_row = [&](const PropertyPath& row, u32 slot, const Json& value) {
    std::vector<float> numbers = row.width > 1 ? value.numbers() : std::vector<float>();
    numbers.resize(row.width, static_cast<float>(row.width > 1 ? *row.rest : value.number(*row.rest)));
    add(property_of(row, source), slot, std::move(numbers));
  };
  if (owner.kind == OwnerKind::kVisibility)
    add(Property::kVisible, owner.index, {follow(source, kVisiblePath).boolean(true) ? 1.0F : 0.0F});
  for (const PropertyPath& row : kPropertyPaths) {
    if (row.owner == owner.kind && row.rest) add_row(row, 0, follow(source, spelled_out(row.path)));
  }
  for (u32 slot = 0; slot < kernels::kMapCount && owner.kind == kOfMaterial; ++slot) {
    const Json texture = follow(source, spelled_out(kTexturePaths[slot]));
    if (!texture) continue;
    for (const PropertyPath& row : kUvPaths)
      add_row(row, slot, texture.extension("KHR_texture_transform")[std::string(row.path)]);
  }
}

}  // namespace lucida::io::gltf
