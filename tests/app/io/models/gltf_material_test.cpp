// glTF materials, textures and generated tangents against the specification's values.
#include "tests/app/io/models/samples.h"

namespace lucida::test {
namespace {

class GltfMaterial : public SceneFiles {
 protected:
  GltfMaterial() {
    g_.view(png(Image8({1, 1}, {1, 2, 3, 4})));
    g_.set("images", R"([{"bufferView":1}])").set("textures", R"([{"source":0}])");
    g_.primitive(R"("attributes":{"POSITION":0},"material":0)");
  }

  scene::Scene with(const std::string& material, const io::LoadOptions& options = {}) {
    return load("a.glb", g_.set("materials", "[{" + material + "}]").glb(), options);
  }
  kernels::Material extended(const std::string& extensions) {
    return with(R"("extensions":{)" + extensions + "}").materials[{0}].material;
  }

  /// A normal-mapped unit square facing +Z, with these UVs from its bottom left corner anticlockwise.
  kernels::Mesh square(const std::vector<float>& uvs) {
    const std::string positions = g_.floats("VEC3", {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0});
    g_.primitive(R"("mode":6,"material":0,"attributes":{"POSITION":)" + positions + R"(,"TEXCOORD_0":)" +
                 g_.floats("VEC2", uvs) + "}");
    return with(R"("normalTexture":{"index":0})").meshes[{0}];
  }

  Gltf g_;
};

vec3 bitangent(const kernels::Mesh& mesh, u32 vertex) {
  return cross(mesh.normals.at(vertex), vec3(mesh.tangents.at(vertex))) * mesh.tangents[vertex].w;
}

TEST_F(GltfMaterial, DefaultsAreTheSpecifications) {
  const kernels::Material m = with("").materials[{0}].material;
  EXPECT_CLOSE(m.base_color, 1, 1, 1);
  EXPECT_CLOSE(vec4(m.metallic, m.roughness, m.specular, m.ior), 1, 1, 1, 1.5);
  EXPECT_TRUE(m.cull_back_faces && !m.double_sided && !m.solid && m.map_mask == 0);
  EXPECT_FALSE(with(R"("doubleSided":true)").materials[{0}].material.cull_back_faces);
}

TEST_F(GltfMaterial, EveryFactorReachesItsField) {
  const kernels::Material m = with(R"("emissiveFactor":[1,0.5,0],"alphaMode":"MASK","alphaCutoff":0.25,
    "pbrMetallicRoughness":{"baseColorFactor":[0.1,0.2,0.3,0.4],"metallicFactor":0.5,"roughnessFactor":0.6},"extensions":{
    "KHR_materials_emissive_strength":{"emissiveStrength":8}, "KHR_materials_ior":{"ior":1.7},
    "KHR_materials_specular":{"specularFactor":0.7,"specularColorFactor":[2,1,0]},
    "KHR_materials_clearcoat":{"clearcoatFactor":0.11,"clearcoatRoughnessFactor":0.12},
    "KHR_materials_sheen":{"sheenColorFactor":[0.13,0.14,0.15],"sheenRoughnessFactor":0.16},
    "KHR_materials_anisotropy":{"anisotropyStrength":0.17,"anisotropyRotation":1.8},
    "KHR_materials_iridescence":{"iridescenceFactor":0.19,"iridescenceIor":2,"iridescenceThicknessMaximum":700},
    "KHR_materials_transmission":{"transmissionFactor":0.21}, "KHR_materials_volume":{"thicknessFactor":1},
    "KHR_materials_dispersion":{"dispersion":0.22},
    "KHR_materials_diffuse_transmission":{"diffuseTransmissionFactor":0.23,"diffuseTransmissionColorFactor":[0,1,0]}})")
                                  .materials[{0}]
                                  .material;
  EXPECT_EQ(m.alpha_mode, kernels::AlphaMode::kMask);
  EXPECT_CLOSE(vec4(m.base_color, m.alpha), 0.1, 0.2, 0.3, 0.4);
  EXPECT_CLOSE(vec4(m.emission, m.alpha_cutoff), 8, 4, 0, 0.25);
  EXPECT_CLOSE(vec3(m.metallic, m.roughness, m.ior), 0.5, 0.6, 1.7);
  EXPECT_CLOSE(vec4(m.specular_color, m.specular), 2, 1, 0, 0.7);
  EXPECT_CLOSE(vec4(m.clearcoat, m.clearcoat_roughness, m.anisotropy, m.anisotropy_rotation), 0.11, 0.12,
               0.17, 1.8);
  EXPECT_CLOSE(vec4(m.sheen_color, m.sheen_roughness), 0.13, 0.14, 0.15, 0.16);
  EXPECT_CLOSE(vec4(m.iridescence, m.iridescence_ior, m.iridescence_thickness), 0.19, 2, 100, 700);
  EXPECT_CLOSE(vec2(m.transmission, m.dispersion), 0.21, 0.22);
  EXPECT_CLOSE(vec4(m.diffuse_transmission_color, m.diffuse_transmission), 0, 1, 0, 0.23);
  EXPECT_TRUE(extended(R"("KHR_materials_unlit":{})").unlit);
}

TEST_F(GltfMaterial, AVolumeLeavesItsColourAfterItsDistance) {
  const std::string volume =
      R"("KHR_materials_volume":{"thicknessFactor":0.1,"attenuationDistance":2,"attenuationColor":[0.5,0.25,0]})";
  const kernels::Material clear = extended(volume);
  EXPECT_TRUE(clear.solid && !clear.cull_back_faces);
  EXPECT_CLOSE(exp(-2.0F * clear.medium.absorption), 0.5, 0.25, 0);
  EXPECT_EQ(clear.medium.scattering, vec3(0));
  EXPECT_FALSE(extended(replaced(volume, "0.1", "0")).solid);

  for (const char* scatter :
       {R"(,"KHR_materials_volume_scatter":{"multiscatterColor":[1,0,0]})",
        R"(,"KHR_materials_scatter":{"scatterStrengthFactor":1,"multiscatterColorFactor":[1,0,0]})"}) {
    const kernels::Medium medium = extended(volume + scatter).medium;
    EXPECT_CLOSE(exp(-2.0F * medium.scattering), 0.5, 1, 1);
    EXPECT_CLOSE(exp(-2.0F * medium.absorption), 1, 0.25, 0);
  }
}

TEST_F(GltfMaterial, SpecularGlossinessReplacesTheFallback) {
  const kernels::Material m = extended(R"("KHR_materials_pbrSpecularGlossiness":
      {"diffuseFactor":[0.1,0.2,0.3,1],"specularFactor":[0.4,0.5,0.6],"glossinessFactor":0.9})");
  EXPECT_TRUE(m.specular_glossiness);
  EXPECT_CLOSE(vec4(m.base_color, m.metallic), 0.1, 0.2, 0.3, 0);
  EXPECT_CLOSE(vec4(m.specular_color, m.roughness), 0.4, 0.5, 0.6, 0.1);
}

TEST_F(GltfMaterial, OnlyColourMapsAreSrgbAndOneImageServesAll) {
  const scene::Scene scene = with(replaced(R"("emissiveFactor":[1,1,1],"emissive@,"normal@,
    "pbrMetallicRoughness":{"baseColor@,"metallicRoughness@},"extensions":{
    "KHR_materials_specular":{"specular@,"specularColor@}, "KHR_materials_transmission":{"transmission@},
    "KHR_materials_clearcoat":{"clearcoat@,"clearcoatRoughness@,"clearcoatNormal@},
    "KHR_materials_sheen":{"sheenColor@,"sheenRoughness@}, "KHR_materials_anisotropy":{"anisotropy@},
    "KHR_materials_iridescence":{"iridescence@,"iridescenceThickness@},
    "KHR_materials_diffuse_transmission":{"diffuseTransmission@,"diffuseTransmissionColor@}})",
                                           "@", R"(Texture":{"index":0})"));
  const kernels::Material& m = scene.materials[{0}].material;
  ASSERT_EQ(m.map_mask, (1U << kernels::kMapCount) - 1 - (1U << kernels::kOpacityMap));
  std::vector<u32> srgb;
  for (u32 map = 0; map < kernels::kMapCount; ++map) {
    if (map != kernels::kOpacityMap && scene.textures[{m.maps[map]}].srgb) srgb.push_back(map);
  }
  EXPECT_EQ(srgb, (std::vector<u32>{kernels::kBaseColorMap, kernels::kEmissionMap, kernels::kSpecularColorMap,
                                    kernels::kSheenColorMap, kernels::kDiffuseTransmissionColorMap}));
  ASSERT_EQ(scene.images.size(), 1U);
  EXPECT_EQ(scene.images[{0}].value(0, 0), vec4(1, 2, 3, 4) / 255.0F);
}

TEST_F(GltfMaterial, SamplersTransformsAndAnyUvSetAreKept) {
  g_.set("textures", R"([{"source":0,"sampler":0}])")
      .set("samplers", R"([{"magFilter":9728,"wrapS":33071,"wrapT":33648}])");
  g_.floats("VEC2", {0.5, 0.25, 0, 0, 0, 0});
  g_.primitive(R"("attributes":{"POSITION":0,"TEXCOORD_3":1},"material":0)");
  // The extension's own example: the lower left quarter of the image, turned by 90 degrees.
  const scene::Scene scene =
      with(R"("pbrMetallicRoughness":{"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":
      {"offset":[0,1],"rotation":1.5707963,"scale":[0.5,0.5],"texCoord":3}}}})");
  const kernels::Texture& texture = scene.textures[{0}];
  EXPECT_TRUE(texture.nearest && texture.wrap_u == kernels::Wrap::kClamp &&
              texture.wrap_v == kernels::Wrap::kMirror);
  EXPECT_CLOSE(texture.transform * vec3(1, 0, 1), 0, 0.5);
  EXPECT_CLOSE(texture.transform * vec3(0, 1, 1), 0.5, 1);
  EXPECT_CLOSE(scene.meshes[{0}].uvs[texture.uv_set].at(0), 0.5, 0.25);
}

TEST_F(GltfMaterial, AMissingOrBrokenTextureIsANamedWarning) {
  folder_.write("broken.png", "\x89PNG and no more");
  for (const std::string name : {"gone.png", "broken.png"}) {
    g_.set("images", R"([{"uri":")" + name + R"("}])");
    const scene::Scene scene = with(R"("emissiveFactor":[1,1,1],"emissiveTexture":{"index":0})");
    EXPECT_TRUE(contains(scene.models[{0}].warnings.at(0), name));
    EXPECT_EQ(scene.materials[{0}].material.map_mask, 0U);
    EXPECT_EQ(scene.materials[{0}].material.emission, vec3(0));
  }
}

TEST_F(GltfMaterial, AVariantSwapsMaterials) {
  g_.set("extensions", R"({"KHR_materials_variants":{"variants":[{"name":"Day"},{"name":"Night"}]}})");
  g_.primitive(R"("attributes":{"POSITION":0},"material":0,
      "extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[1]}]}})");
  const std::string both = R"("name":"pale"},{"name":"dark")";
  EXPECT_EQ(with(both).models[{0}].variants, (std::vector<std::string>{"Day", "Night"}));
  EXPECT_EQ(with(both, {"Day"}).materials[{0}].name, "pale");
  EXPECT_EQ(with(both, {"Night"}).materials[{0}].name, "dark");
  EXPECT_TRUE(contains(refusal("a.glb", g_.glb(), {"Dusk"}), "\"Day\", \"Night\""));
}

TEST_F(GltfMaterial, TangentsFollowUAndBitangentsPointUpTheImage) {
  const kernels::Mesh upright = square({0, 1, 1, 1, 1, 0, 0, 0});
  const kernels::Mesh mirrored = square({1, 1, 0, 1, 0, 0, 1, 0});
  for (u32 vertex = 0; vertex < 4; ++vertex) {
    EXPECT_CLOSE(upright.tangents.at(vertex), 1, 0, 0, 1);
    EXPECT_CLOSE(mirrored.tangents.at(vertex), -1, 0, 0, -1);
    EXPECT_CLOSE(bitangent(mirrored, vertex), 0, 1, 0);
  }
}

TEST_F(GltfMaterial, AMirrorSeamSplitsItsVertices) {
  const kernels::Mesh mesh = square({0, 1, 1, 1, 1, 0, 1, 1});  // folded along the diagonal
  EXPECT_EQ(mesh.positions.size(), 6U);
  for (int c = 0; c < 3; ++c) {
    EXPECT_CLOSE(mesh.tangents.at(mesh.triangles[0][c]), 1, 0, 0, 1);
    EXPECT_CLOSE(mesh.tangents.at(mesh.triangles[1][c]), 0, 1, 0, -1);
  }
}

TEST_F(GltfMaterial, DegenerateUvsStillGiveAFrame) {
  const kernels::Mesh mesh = square({0.5, 0.5, 0.5, 0.5, 0.5, 0.5, std::nanf(""), 0.5});
  for (u32 vertex = 0; vertex < 4; ++vertex) EXPECT_NEAR(length(bitangent(mesh, vertex)), 1, 1e-6);
}

}  // namespace
}  // namespace lucida::test
