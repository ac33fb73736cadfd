#include "app/io/gltf/materials.h"

#include <algorithm>

#include "app/base/wording.h"
#include "app/scene/properties.h"

namespace lucida::io::gltf {
namespace {

float bounded(const Json& value, double fallback, double lo, double hi) {
  return static_cast<float>(std::clamp(value.number(fallback), lo, hi));
}
float fraction(const Json& value, double fallback) { return bounded(value, fallback, 0, 1); }
vec3 color(const Json& value, float fallback) { return clamp(value.vector(vec3(fallback)), 0.0F, 1.0F); }

kernels::Wrap wrap_mode(const Json& mode) {
  const u64 code = mode.integer(10497);
  return code == 33071   ? kernels::Wrap::kClamp
         : code == 33648 ? kernels::Wrap::kMirror
                         : kernels::Wrap::kRepeat;
}

u32 request_image(const Document& document, const Json& image, ImageQueue& images) {
  // Exporters list a file once for each material that uses it.
  const std::string_view uri = image["uri"].long_text();
  const bool by_name = !uri.empty() && !uri.starts_with("data:") && short_name(uri) == uri;
  const std::string name = by_name ? std::string(uri) : image.place();
  ImageSource source{.name = name, .folder = images.loading().folder()};
  if (image["uri"] && !uri.starts_with("data:")) {
    source.reference = uri;
  } else {
    source.fetch = [&document, image] {
      if (image["uri"]) return document.fetch(image["uri"]);
      const std::span<const u8> view = document.view(image["bufferView"]);
      return Bytes(view.begin(), view.end());
    };
  }
  return images.request(by_name ? "file " + name : name, std::move(source));
}

/// The albedo of one event that gives this colour after many (Kulla and Conty 2017).
vec3 single_scatter_albedo(vec3 color, float anisotropy) {
  const vec3 s = 4.09712F + 4.20863F * color - sqrt(9.59217F + 41.6808F * color + 17.7126F * color * color);
  return clamp((1.0F - s * s) / (1.0F - anisotropy * s * s), 0.0F, 1.0F);
}

class MaterialReader {
 public:
  MaterialReader(const Document& document, const Json& source, bool animated, ImageQueue& images,
                 Asset& asset)
      : document_(document), source_(source), animated_(animated), images_(images), asset_(asset) {}

  UvSets add() {
    if (const Json older = extension("pbrSpecularGlossiness")) {
      read_specular_glossiness(older);
    } else {
      read_metallic_roughness(source_["pbrMetallicRoughness"]);
    }
    m_.unlit = static_cast<bool>(extension("unlit"));
    if (!m_.unlit) {
      read_emission();
      read_coats();
      read_anisotropy_and_film();
      read_transmission();
      read_volume();
    }
    read_coverage();
    asset_.materials.push_back({source_["name"].name(source_ ? source_.place() : "default"), m_});
    return uv_sets_;
  }

 private:
  Json extension(const std::string& name) const { return source_.extension("KHR_materials_" + name); }

  /// Which of the mesh's two UV arrays will hold TEXCOORD_set.
  u32 uv_slot(u64 set) {
    for (u32 slot = 0; slot < 2; ++slot) {
      if (uv_sets_[slot] == set) {
        slot_taken_[slot] = true;
        return slot;
      }
    }
    for (const u32 slot : {1, 0}) {
      if (slot_taken_[slot]) continue;
      uv_sets_[slot] = set;
      slot_taken_[slot] = true;
      return slot;
    }
    warn(asset_, source_.place() + " uses more than two UV sets; the others are replaced by the first");
    return 0;
  }

  void map(kernels::Map slot, const Json& info) {
    if (!info) return;
    const Json source = info["index"].element_of(document_["textures"]);
    const Json webp = source.extension("EXT_texture_webp")["source"];
    if (!webp && !source["source"]) {
      std::string cause = " has no PNG, JPEG or WebP image";
      for (const char* name : {"KHR_texture_basisu", "EXT_texture_avif", "MSFT_texture_dds"}) {
        if (source.extension(name)) cause += unread_picture_advice(name);
      }
      warn(asset_, "texture left out: " + source.place() + cause);
      return;
    }
    const Json image = (webp ? webp : source["source"]).element_of(document_["images"]);
    const Json sampler = source["sampler"] ? source["sampler"].element_of(document_["samplers"]) : Json();
    const Json transform = info.extension("KHR_texture_transform");

    kernels::Texture texture;
    texture.image = request_image(document_, image, images_);
    texture.nearest = sampler["magFilter"].integer(0) == 9728;
    texture.wrap_u = wrap_mode(sampler["wrapS"]);
    texture.wrap_v = wrap_mode(sampler["wrapT"]);
    texture.uv_set = uv_slot(transform["texCoord"].integer(info["texCoord"].integer(0)));
    texture.transform = scene::uv_transform(transform["offset"].vector(vec2(0)),
                                            static_cast<float>(transform["rotation"].number(0)),
                                            transform["scale"].vector(vec2(1)));
    add_map(asset_, m_, slot, texture);
  }

  void read_base_color(const Json& factor, const Json& texture) {
    const vec4 rgba = clamp(factor.vector(vec4(1)), 0.0F, 1.0F);
    m_.base_color = rgba;
    m_.alpha = rgba.w;
    map(kernels::kBaseColorMap, texture);
    map(kernels::kNormalMap, source_["normalTexture"]);
    m_.normal_scale = bounded(source_["normalTexture"]["scale"], 1, -1e6, 1e6);
  }

  void read_metallic_roughness(const Json& pbr) {
    read_base_color(pbr["baseColorFactor"], pbr["baseColorTexture"]);
    m_.metallic = fraction(pbr["metallicFactor"], 1);
    m_.roughness = fraction(pbr["roughnessFactor"], 1);
    map(kernels::kRoughnessMap, pbr["metallicRoughnessTexture"]);
    if (m_.metallic > 0 || animated_) map(kernels::kMetallicMap, pbr["metallicRoughnessTexture"]);

    const Json specular = extension("specular");
    m_.specular = fraction(specular["specularFactor"], 1);
    m_.specular_color = clamp(specular["specularColorFactor"].vector(vec3(1)), 0.0F, 1e6F);
    map(kernels::kSpecularMap, specular["specularTexture"]);
    map(kernels::kSpecularColorMap, specular["specularColorTexture"]);

    // An index of 0 stands for infinity, which makes the specular colour the reflectance itself.
    const Json ior = extension("ior")["ior"];
    m_.specular_glossiness = ior.number(1.5) == 0 && !m_.has_map(kernels::kRoughnessMap);
    m_.ior = ior.number(1.5) == 0 ? 1000 : bounded(ior, 1.5, 1, 1000);
    if (m_.specular_glossiness) m_.specular_color = min(m_.specular_color, 1.0F);
  }

  void read_specular_glossiness(const Json& pbr) {
    read_base_color(pbr["diffuseFactor"], pbr["diffuseTexture"]);
    m_.specular_glossiness = true;
    m_.specular = 1;
    m_.specular_color = color(pbr["specularFactor"], 1);
    m_.roughness = 1 - fraction(pbr["glossinessFactor"], 1);
    map(kernels::kSpecularColorMap, pbr["specularGlossinessTexture"]);
    map(kernels::kRoughnessMap, pbr["specularGlossinessTexture"]);
  }

  void read_emission() {
    const float strength = bounded(extension("emissive_strength")["emissiveStrength"], 1, 0, 1e15);
    m_.emission = strength * clamp(source_["emissiveFactor"].vector(vec3(0)), 0.0F, 1e15F);
    if (m_.emission != vec3(0) || animated_) map(kernels::kEmissionMap, source_["emissiveTexture"]);
  }

  void read_coats() {
    const Json coat = extension("clearcoat");
    m_.clearcoat = fraction(coat["clearcoatFactor"], 0);
    m_.clearcoat_roughness = fraction(coat["clearcoatRoughnessFactor"], 0);
    m_.clearcoat_normal_scale = bounded(coat["clearcoatNormalTexture"]["scale"], 1, -1e6, 1e6);
    map(kernels::kClearcoatMap, coat["clearcoatTexture"]);
    map(kernels::kClearcoatRoughnessMap, coat["clearcoatRoughnessTexture"]);
    map(kernels::kClearcoatNormalMap, coat["clearcoatNormalTexture"]);

    const Json sheen = extension("sheen");
    m_.sheen_color = color(sheen["sheenColorFactor"], 0);
    m_.sheen_roughness = fraction(sheen["sheenRoughnessFactor"], 0);
    map(kernels::kSheenColorMap, sheen["sheenColorTexture"]);
    map(kernels::kSheenRoughnessMap, sheen["sheenRoughnessTexture"]);
  }

  void read_anisotropy_and_film() {
    const Json anisotropy = extension("anisotropy");
    m_.anisotropy = fraction(anisotropy["anisotropyStrength"], 0);
    m_.anisotropy_rotation = static_cast<float>(anisotropy["anisotropyRotation"].number(0));
    map(kernels::kAnisotropyMap, anisotropy["anisotropyTexture"]);

    const Json film = extension("iridescence");
    m_.iridescence = fraction(film["iridescenceFactor"], 0);
    m_.iridescence_ior = bounded(film["iridescenceIor"], 1.3, 1, 1000);
    m_.iridescence_thickness = {bounded(film["iridescenceThicknessMinimum"], 100, 0, 1e6),
                                bounded(film["iridescenceThicknessMaximum"], 400, 0, 1e6)};
    map(kernels::kIridescenceMap, film["iridescenceTexture"]);
    map(kernels::kIridescenceThicknessMap, film["iridescenceThicknessTexture"]);
  }

  void read_transmission() {
    const Json clear = extension("transmission");
    m_.transmission = fraction(clear["transmissionFactor"], 0);
    map(kernels::kTransmissionMap, clear["transmissionTexture"]);

    const Json diffuse = extension("diffuse_transmission");
    m_.diffuse_transmission = fraction(diffuse["diffuseTransmissionFactor"], 0);
    m_.diffuse_transmission_color = color(diffuse["diffuseTransmissionColorFactor"], 1);
    map(kernels::kDiffuseTransmissionMap, diffuse["diffuseTransmissionTexture"]);
    map(kernels::kDiffuseTransmissionColorMap, diffuse["diffuseTransmissionColorTexture"]);
  }

  void read_volume() {
    const Json volume = extension("volume");
    const Json scatter = extension("scatter");
    m_.solid = volume["thicknessFactor"].number(0) > 0;
    if (!m_.solid) {
      if (scatter) warn(asset_, "KHR_materials_scatter is ignored on thin surfaces");
      return;
    }
    m_.dispersion = bounded(extension("dispersion")["dispersion"], 0, 0, 100);

    const vec3 extinction = scene::extinction(color(volume["attenuationColor"], 1),
                                              static_cast<float>(volume["attenuationDistance"].number(0)));
    if (extinction == vec3(0)) return;

    // KHR_materials_volume_scatter is the earlier draft of KHR_materials_scatter.
    const Json draft = extension("volume_scatter");
    const vec3 tint =
        scatter
            ? fraction(scatter["scatterStrengthFactor"], 0) * color(scatter["multiscatterColorFactor"], 1)
            : color(draft[draft["multiscatterColor"] ? "multiscatterColor" : "multiscatterColorFactor"], 0);
    m_.medium.anisotropy = bounded((scatter ? scatter : draft)["scatterAnisotropy"], 0, -0.999, 0.999);
    if (tint != vec3(0))
      m_.medium.scattering = extinction * single_scatter_albedo(tint, m_.medium.anisotropy);
    m_.medium.absorption = extinction - m_.medium.scattering;
  }

  void read_coverage() {
    const std::string mode = source_["alphaMode"].text("OPAQUE");
    if (mode != "OPAQUE" && mode != "MASK" && mode != "BLEND") {
      source_["alphaMode"].fail("should be OPAQUE, MASK or BLEND");
    }
    m_.alpha_mode = mode == "MASK"    ? kernels::AlphaMode::kMask
                    : mode == "BLEND" ? kernels::AlphaMode::kBlend
                                      : kernels::AlphaMode::kOpaque;
    if (m_.alpha_mode == kernels::AlphaMode::kOpaque) m_.alpha = 1;
    m_.alpha_cutoff = bounded(source_["alphaCutoff"], 0.5, 0, 2);
    m_.double_sided = source_["doubleSided"].boolean(false);
    m_.cull_back_faces = !m_.double_sided && !m_.solid;
  }

  const Document& document_;
  const Json& source_;
  bool animated_;
  ImageQueue& images_;
  Asset& asset_;
  kernels::Material m_;
  UvSets uv_sets_{0, 1};
  std::array<bool, 2> slot_taken_{};
};

}  // namespace

UvSets add_material(const Document& document, const Json& source, bool animated, ImageQueue& images,
                    Asset& asset) {
  return MaterialReader(document, source, animated, images, asset).add();
}

}  // namespace lucida::io::gltf
