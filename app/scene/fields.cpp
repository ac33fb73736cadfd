#include "app/scene/fields.h"

#include <algorithm>
#include <array>

#include <glm/trigonometric.hpp>

#include "app/scene/material_library.h"

namespace lucida::scene {
namespace {

using M = MaterialForm;

void declare_surface(Declarations<M>& d) {
  d.color(&M::base_color, "base_color", "Colour",
          "Linear RGB. It multiplies the colour texture, if there is one.");
  d.number(&M::metallic, "metallic", "Metallic", 0, 1, "0 is paint, plastic or glass; 1 is bare metal.");
  d.number(&M::roughness, "roughness", "Roughness", 0, 1, "0 is polished, 1 is matte.");
  d.number(&M::transmission, "transmission", "Transmission", 0, 1,
           "The share of light that passes through, as in glass.");
  d.number(&M::emission_strength, "emission_strength", "Glow", 0, 1e15,
           "The radiance that it gives off; 1 is white at exposure 0.");
  d.color(&M::emission_color, "emission_color", "Glow colour", "Linear RGB.");
  d.only_if([](const M& m) { return m.emission_strength > 0; });
}

void declare_reflection(Declarations<M>& d) {
  d.group("Reflection");
  d.number(&M::ior, "ior", "Refraction", 1, 5,
           "Index of refraction: water is 1.33, glass 1.5 and diamond 2.42.");
  d.number(&M::specular, "specular", "Specular", 0, 1, "The weight of a non-metal's shine.");
  d.color(&M::specular_color, "specular_color", "Specular tint", "Tints a non-metal's shine, in linear RGB.",
          1e6);
  d.toggle(&M::specular_glossiness, "specular_glossiness", "Direct tint",
           "The specular tint is the reflectance itself, as in glTF's specular-glossiness materials.");
  d.number(&M::anisotropy, "anisotropy", "Anisotropy", 0, 1, "Stretches highlights, as on brushed metal.");
  d.add(
      {.key = "anisotropy_rotation",
       .label = "Grain angle",
       .min = -360,
       .max = 360,
       .help = "The direction of the stretch, in degrees from the tangent."},
      [](const M& m) { return shortest_decimal(glm::degrees(m.anisotropy_rotation)); },
      [](M& m, const ParamValue& value) {
        m.anisotropy_rotation = static_cast<float>(glm::radians(std::get<double>(value)));
      });
}

void declare_inside(Declarations<M>& d) {
  d.group("Inside");
  d.toggle(&M::solid, "solid", "Solid",
           "Transmitted light bends into a volume. Otherwise it is a thin sheet.");
  d.vector([](auto& m) -> auto& { return m.medium.absorption; }, "absorption", "Absorption", 0, kFar,
           "Of red, green and blue inside a solid, per scene unit.");
  d.vector([](auto& m) -> auto& { return m.medium.scattering; }, "scattering", "Scattering", 0, kFar,
           "Of red, green and blue inside a solid, per scene unit.");
  d.number([](auto& m) -> auto& { return m.medium.anisotropy; }, "scattering_anisotropy", "Scatter bias",
           -0.99, 0.99, "Negative scatters light back, positive forward.");
  d.number(&M::priority, "priority", "Priority", -100, 100,
           "Where solids overlap, the highest fills the space. Among equals the smaller one does.");
  d.number(&M::dispersion, "dispersion", "Dispersion", 0, 10,
           "Splits light into colours: 20 over the Abbe number.");
  d.number(&M::diffuse_transmission, "diffuse_transmission", "Translucency", 0, 1,
           "The share of diffuse light that passes through, as in paper or leaves.");
  d.color(&M::diffuse_transmission_color, "diffuse_transmission_color", "Translucent tint",
          "Of the diffuse light that passes through, in linear RGB.");
}

void declare_coats(Declarations<M>& d) {
  d.group("Coats");
  d.number(&M::clearcoat, "clearcoat", "Clear coat", 0, 1, "The weight of a layer of varnish.");
  d.number(&M::clearcoat_roughness, "clearcoat_roughness", "Coat roughness", 0, 1,
           "0 is polished, 1 is matte.");
  d.color(&M::sheen_color, "sheen_color", "Sheen", "The soft rim of cloth, in linear RGB; black is none.");
  d.number(&M::sheen_roughness, "sheen_roughness", "Sheen spread", 0, 1, "0 keeps the sheen to the rim.");
  d.number(&M::iridescence, "iridescence", "Iridescence", 0, 1,
           "The weight of a thin film, as on a soap bubble.");
  d.number(&M::iridescence_ior, "iridescence_ior", "Film index", 1, 5, "The film's index of refraction.");
  d.number([](auto& m) -> auto& { return m.iridescence_thickness.y; }, "iridescence_thickness",
           "Film thickness", 0, 2000, "In nanometres; with a thickness texture, where that is white.");
  d.number([](auto& m) -> auto& { return m.iridescence_thickness.x; }, "iridescence_thickness_min",
           "Thinnest film", 0, 2000, "In nanometres, where the thickness texture is black.");
  d.only_if([](const M& m) { return m.has_map(kernels::kIridescenceThicknessMap); });
}

void declare_coverage(Declarations<M>& d) {
  d.group("Opacity and sides");
  d.choice(&M::alpha_mode, "alpha_mode", "Alpha mode", {"opaque", "mask", "blend"},
           "opaque ignores alpha, mask cuts out what is below the cutoff, and blend lets a share of rays "
           "through.");
  d.number(&M::alpha, "alpha", "Alpha", 0, 1, "The share of rays that the surface stops.");
  d.only_if([](const M& m) { return m.alpha_mode != kernels::AlphaMode::kOpaque; });
  d.number(&M::alpha_cutoff, "alpha_cutoff", "Cutoff", 0, 1, "The least alpha that a mask keeps.");
  d.only_if([](const M& m) { return m.alpha_mode == kernels::AlphaMode::kMask; });
  d.toggle(&M::double_sided, "double_sided", "Glow both ways", "Back faces give off light too.");
  d.toggle(&M::cull_back_faces, "cull_back_faces", "Cull backs",
           "The camera sees through back faces. They still block light.");
  d.toggle(&M::unlit, "unlit", "Unlit", "Shows its colour whatever the lighting.");
}

/// These have no rows in the inspector.
void declare_sources(Declarations<M>& d) {
  d.group(kSourcesGroup);
  std::vector<std::string> presets = {kNoPreset};
  for (const MaterialPreset& preset : material_library()) presets.push_back(preset.name);
  d.choice(&M::preset, "preset", "Library", presets, "The library's material that the other fields change.");
  d.number([](auto& m) -> auto& { return m.texturing.object_size; }, "object_size", "Object size", 0, kFar,
           "In scene units: the length that patterns, box mapping and a preset's inside are scaled to.");
  for (u32 index = 0; index < kernels::kMapCount; ++index) {
    const auto slot = static_cast<kernels::Map>(index);
    const u32 bit = 1U << slot;
    d.add(
        {.key = picture_key(slot), .type = ParamType::kText, .is_path = is_picture_path},
        [slot](const M& m) { return m.texturing.pictures[slot]; },
        [slot, bit](M& m, const ParamValue& path) {
          m.texturing.pictures[slot] = std::get<std::string>(path);
          if (m.texturing.pictures[slot].empty()) return;
          for (u32* mask : {&m.texturing.slots, &m.filled_maps, &m.map_mask}) *mask |= bit;
        });
    d.add(
        {.key = texture_key(slot), .type = ParamType::kBool},
        [bit](const M& m) { return (m.map_mask & bit) != 0; },
        [bit](M& m, const ParamValue& on) {
          m.map_mask = std::get<bool>(on) ? m.map_mask | (m.filled_maps & bit) : m.map_mask & ~bit;
        });
  }
}

void declare_textures(Declarations<M>& d) {
  d.group("Textures");
  const auto placed = [](const M& m) { return (m.texturing.slots & m.map_mask) != 0; };
  d.choice([](auto& m) -> auto& { return m.texturing.mapping; }, "mapping", "Mapping", {"auto", "uv", "box"},
           "uv follows the mesh's own coordinates, and box projects from six sides. auto is box for the "
           "library's patterns and for a mesh without UVs.")
      .only_if(placed);
  d.number([](auto& m) -> auto& { return m.texturing.tiling; }, "tiling", "Tiling", 0.01, 1e4,
           "How many times it repeats across the UVs, or with box mapping, across the object.")
      .only_if(placed);
  d.number([](auto& m) -> auto& { return m.texturing.rotation; }, "texture_rotation", "Rotation", -180, 180,
           "Degrees counter-clockwise.")
      .only_if(placed);
  d.number([](auto& m) -> auto& { return m.texturing.stretch; }, "texture_stretch", "Stretch", 0.01, 1e4,
           "Multiplies a tile's height.")
      .only_if(placed);
  d.number([](auto& m) -> auto& { return m.texturing.offset.x; }, "texture_offset_u", "Shift right", -1, 1,
           "In tiles.")
      .only_if(placed);
  d.number([](auto& m) -> auto& { return m.texturing.offset.y; }, "texture_offset_v", "Shift up", -1, 1,
           "In tiles.")
      .only_if(placed);
  d.number(&M::normal_scale, "normal_scale", "Bumps", -10, 10,
           "Multiplies the slopes of the normal texture.");
  d.only_if([](const M& m) { return m.has_map(kernels::kNormalMap); });
  d.number(&M::clearcoat_normal_scale, "clearcoat_normal_scale", "Coat bumps", -10, 10,
           "Multiplies the slopes of the coat's normal texture.");
  d.only_if([](const M& m) { return m.has_map(kernels::kClearcoatNormalMap); });
}

}  // namespace

const std::array<SlotName, kernels::kMapCount>& slot_names() {
  static constexpr std::array<SlotName, kernels::kMapCount> kSlots = {{
      {"base_color", "Colour"},
      {"roughness", "Roughness"},
      {"metallic", "Metallic"},
      {"normal", "Normal"},
      {"emission", "Glow"},
      {"opacity", "Opacity"},
      {"specular", "Specular"},
      {"specular_color", "Specular tint"},
      {"transmission", "Transmission"},
      {"clearcoat", "Clear coat"},
      {"clearcoat_roughness", "Coat roughness"},
      {"clearcoat_normal", "Coat normal"},
      {"sheen_color", "Sheen"},
      {"sheen_roughness", "Sheen spread"},
      {"anisotropy", "Anisotropy"},
      {"iridescence", "Iridescence"},
      {"iridescence_thickness", "Film thickness"},
      {"diffuse_transmission", "Translucency"},
      {"diffuse_transmission_color", "Translucent tint"},
  }};
  return kSlots;
}

MaterialForm::MaterialForm(const kernels::Material& material)
    : kernels::Material(material), emission_strength(max_component(emission)), filled_maps(map_mask) {
  if (emission_strength > 0) emission_color = emission / emission_strength;
}

const std::vector<Field<Pose>>& pose_fields() {
  static const std::vector<Field<Pose>> fields = [] {
    Declarations<Pose> d;
    d.vector(&Pose::move, "move", "Move", -kFar, kFar, "From where the file has it, in scene units.");
    d.vector(&Pose::rotate, "rotate", "Rotate", -360, 360,
             "Degrees about X, Y and Z. It turns about Z first, and about Y last.");
    d.vector(&Pose::scale, "scale", "Scale", 1e-6, 1e6, "Multiplies its size along its own axes.");
    return d.take();
  }();
  return fields;
}

const std::vector<Field<MaterialForm>>& material_fields() {
  static const std::vector<Field<M>> fields = [] {
    Declarations<M> d;
    declare_surface(d);
    declare_textures(d);
    declare_reflection(d);
    declare_inside(d);
    declare_coats(d);
    declare_coverage(d);
    declare_sources(d);
    return d.take();
  }();
  return fields;
}

MaterialForm base_form(const kernels::Material& original, const Changes& changes) {
  const auto name = changes.find("preset");
  const MaterialPreset* preset =
      name == changes.end() ? nullptr : find_preset(std::get<std::string>(name->second));
  if (preset == nullptr) return MaterialForm(original);
  const auto given = changes.find("object_size");
  const float size = given == changes.end() ? 0 : static_cast<float>(std::get<double>(given->second));
  return preset_form(*preset, original, std::isnormal(size) ? size : 1);
}

MaterialForm material_form(const kernels::Material& original, const Changes& changes) {
  MaterialForm form = changed(base_form(original, changes), material_fields(), changes);
  if (changes.contains("emission_color") || changes.contains("emission_strength"))
    form.emission = form.emission_color * form.emission_strength;
  form.texturing.slots &= form.map_mask;
  return form;
}

kernels::Material changed(const kernels::Material& original, const Changes& changes) {
  MaterialForm form = material_form(original, changes);
  form.map_mask &= ~form.texturing.slots;
  return static_cast<const kernels::Material&>(form);
}

}  // namespace lucida::scene
