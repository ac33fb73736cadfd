// Z and the Cryptomatte layers, read by name as a compositor would, against the specification and geometry.
#include "app/batch/compositing.h"

#include <bit>

#include <nlohmann/json.hpp>

#include "app/batch/export.h"
#include "app/batch/matte_names.h"
#include "app/batch/merge.h"
#include "app/project/inputs.h"
#include "kernels/core/format.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"
#include "tests/support/gltf.h"
#include "tests/support/model_builder.h"

namespace lucida::batch {
namespace {

LUCIDA_DEVICE_SUITE(Mattes);

class LayeredFile {
 public:
  explicit LayeredFile(const std::filesystem::path& path)
      : bytes_(read_file(path)), header_(io::decode_exr_header(bytes_)) {}

  const io::ExrHeader& header() const { return header_; }

  Image<float> channel(const std::string& name) const {
    EXPECT_TRUE(header_.channels.contains(name)) << name;
    Image<float> values(header_.size);
    const io::ExrChannel wanted{name, values.pixels.data(), sizeof(float)};
    io::decode_exr_channels(bytes_, header_.size, {&wanted, 1});
    return values;
  }

  /// Of all these names together. It also checks that the ranks are in order.
  Image<float> matte(const std::string& layer, const std::vector<std::string>& names) const {
    const std::string key = layer == "CryptoObject" ? "cryptomatte/3ae39a5/" : "cryptomatte/be359d6/";
    EXPECT_EQ(header_.texts.at(key + "name"), layer);
    EXPECT_EQ(header_.texts.at(key + "hash"), "MurmurHash3_32");
    EXPECT_EQ(header_.texts.at(key + "conversion"), "uint32_to_float32");
    const auto manifest = nlohmann::json::parse(header_.texts.at(key + "manifest"));
    std::set<u32> wanted;
    for (const std::string& name : names)
      wanted.insert(std::stoul(manifest.at(name).get<std::string>(), nullptr, 16));
    Image<float> sum(header_.size);
    Image<float> above(header_.size, 1);
    for (const std::string pair : {"0RG", "0BA", "1RG", "1BA", "2RG", "2BA"}) {
      const Image<float> ids = channel(formatted("{}0{}.{}", layer, pair[0], pair[1]));
      const Image<float> coverages = channel(formatted("{}0{}.{}", layer, pair[0], pair[2]));
      for (std::size_t i = 0; i < sum.pixels.size(); ++i) {
        EXPECT_LE(coverages.pixels[i], above.pixels[i]);
        EXPECT_EQ(coverages.pixels[i] == 0, ids.pixels[i] == 0);
        if (wanted.contains(std::bit_cast<u32>(ids.pixels[i]))) sum.pixels[i] += coverages.pixels[i];
      }
      above = coverages;
    }
    return sum;
  }

 private:
  Bytes bytes_;
  io::ExrHeader header_;
};

float farthest_apart(const Image<float>& a, const Image<float>& b) {
  float most = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i)
    most = std::max(most, std::abs(a.pixels[i] - b.pixels[i]));
  return most;
}

/// Unit squares: "near" at z = 1 from x = -0.95, and "far" at z = -1 from x = -0.5. They glow red and green.
ExportJob two_cards(const test::TempFolder& folder, std::initializer_list<const char*> params,
                    double alpha = 1) {
  test::Gltf g;
  g.floats("VEC3", {0, -0.5, 0, 1, -0.5, 0, 0, 0.5, 0, 1, 0.5, 0});
  g.set("meshes", R"([{"primitives":[{"mode":5,"material":0,"attributes":{"POSITION":1}}]},
                      {"primitives":[{"mode":5,"material":1,"attributes":{"POSITION":1}}]}])");
  g.set("materials", formatted(R"([{{"name":"red","emissiveFactor":[1,0,0],"alphaMode":"BLEND",
                                     "pbrMetallicRoughness":{{"baseColorFactor":[0,0,0,{}]}}}},
                                   {{"name":"green","emissiveFactor":[0,1,0]}}])",
                               alpha));
  g.set(
      "nodes",
      R"([{"name":"near","mesh":0,"translation":[-0.95,0,1]},{"name":"far","mesh":1,"translation":[-0.5,0,-1]}])");
  g.set("scenes", R"([{"nodes":[0,1]}])");
  g.floats("SCALAR", {0, 1});
  g.floats("VEC3", {-0.95F, 0, 1, 0, 0, 1});
  g.set(
      "animations",
      R"([{"samplers":[{"input":2,"output":3}],"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}])");
  ExportJob job{.document = {.source = folder.write("cards.glb", g.glb()), .size = {10, 10}},
                .outputs = {folder.path() / "a.exr"}};
  for (const char* text :
       {"render.spp=256", "render.layers=on", "render.transparent=on", "render.max_bounces=0",
        "camera.eye=0,0,4", "camera.target=0,0,0", "camera.fov=28.0724869"})  // 2 high at the target
    lab::assign(job.document.params, text);
  for (const char* text : params) lab::assign(job.document.params, text);
  return job;
}

LayeredFile exported(const Device& device, const ExportJob& job) {
  Progress progress;
  return LayeredFile(export_document(device, job, progress).outputs.at(0));
}

TEST(MatteIds, AreThoseOfTheSpecification) {
  EXPECT_EQ(murmur_hash3("torus"), 4053562365U);
  EXPECT_EQ(matte_id("torus"), -1.54943624832e+30F);
  EXPECT_EQ(murmur_hash3("равнина"), 2518896926U);
  EXPECT_EQ(matte_id("равнина"), -1.31926312124e-25F);
  EXPECT_EQ(std::bit_cast<u32>(matte_id("bunny")), 0x13851a76U);
  EXPECT_EQ(std::bit_cast<u32>(matte_id("default")), 0x42c9679fU);
  int clamped = 0;
  for (int i = 0; i < 2000; ++i) {
    const std::string name = std::to_string(i);
    ASSERT_TRUE(std::isnormal(matte_id(name)));
    const u32 changed = std::bit_cast<u32>(matte_id(name)) ^ murmur_hash3(name);
    ASSERT_EQ(changed, std::isnormal(std::bit_cast<float>(murmur_hash3(name))) ? 0 : 1U << 23U);
    clamped += changed != 0 ? 1 : 0;
  }
  EXPECT_GT(clamped, 0);
}

TEST(MatteIds, TellApartObjectsOfOneNameAndJoinTheirParts) {
  test::ModelBuilder model;
  for (const char* side : {"left", "right"}) model.square("wheel", model.group(side));
  for (const char* name : {"nut", "nut", "\"a\\b\"\n", "caf\xe9", "ground"}) model.square(name);
  const Id<scene::Node> body = model.group("body");
  const auto part = [&](u32 material) {
    return model
        .add({.name = "part", .parent = body, .content = scene::MeshInstance{{0}, {material}}, .part = true})
        .index;
  };
  const u32 grey = part(0);
  const u32 red = part(1);
  const u32 label = model.add({.name = "logo", .parent = {red}, .content = scene::Label()}).index;
  const MatteNames names = matte_names(model.finish(), true);
  EXPECT_EQ(names.nodes[label], names.nodes[red]);
  EXPECT_EQ(names.nodes[grey], (kernels::MatteIds{matte_id("body"), matte_id("grey")}));
  EXPECT_EQ(names.nodes[red], (kernels::MatteIds{matte_id("body"), matte_id("red")}));
  std::set<std::string> listed;
  const auto manifest = nlohmann::json::parse(names.manifests[0]);
  for (const auto& [name, id] : manifest.items()) {
    listed.insert(name);
    EXPECT_EQ(id, formatted("{:08x}", std::bit_cast<u32>(matte_id(name))));
  }
  EXPECT_EQ(listed, (std::set<std::string>{"left/wheel", "right/wheel", "nut", "nut 2", "\"a\\b\"\n",
                                           "caf\xef\xbf\xbd", "ground", "ground 2", "body"}));
}

TEST_P(Mattes, CoverageIsTheAreaAndZIsOfOneSurfaceAlongTheAxis) {
  const test::TempFolder folder;
  const LayeredFile flat = exported(device, two_cards(folder, {"camera.orthographic=on"}));
  // The sixth column runs from x = 0 to 0.2, and the third row from y = 0.6 to 0.4.
  EXPECT_NEAR(flat.matte("CryptoObject", {"near"}).at(5, 4), 0.25, 0.01);
  EXPECT_NEAR(flat.matte("CryptoObject", {"far"}).at(5, 4), 0.75, 0.01);
  EXPECT_NEAR(flat.matte("CryptoMaterial", {"green"}).at(5, 2), 0.375, 0.01);
  EXPECT_EQ(flat.matte("CryptoMaterial", {"red"}).at(2, 4), 1);

  std::map<float, int> counts;
  for (const float z : exported(device, two_cards(folder, {"camera.aperture=0.3"})).channel("Z").pixels)
    ++counts[z < 100 ? std::round(z * 1e4F) / 1e4F : z];
  EXPECT_EQ(counts, (std::map<float, int>{{3, 30}, {5, 8}, {1e10F, 62}}));
}

TEST_P(Mattes, FollowThePictureThroughTheLensTheShutterAndAlpha) {
  const test::TempFolder folder;
  for (const auto& [job, tolerance] :
       {std::pair{two_cards(folder, {"camera.aperture=0.5", "render.seed=5", "render.spp=16"}), 1e-5},
        {two_cards(folder, {"scene.time=0", "scene.fps=1", "camera.shutter=1", "render.first_sample=3",
                            "render.spp=7"}),
         1e-5}}) {
    const LayeredFile file = exported(device, job);
    EXPECT_LT(farthest_apart(file.matte("CryptoObject", {"near"}), file.channel("R")), tolerance);
    EXPECT_LT(farthest_apart(file.matte("CryptoMaterial", {"green"}), file.channel("G")), tolerance);
    EXPECT_LT(farthest_apart(file.matte("CryptoObject", {"near", "far"}), file.channel("A")), tolerance);
  }
  const LayeredFile veiled = exported(device, two_cards(folder, {"render.spp=1024"}, 0.3));
  EXPECT_NEAR(veiled.matte("CryptoObject", {"near"}).at(4, 4), 0.3, 0.05);
  EXPECT_NEAR(veiled.matte("CryptoObject", {"far"}).at(4, 4), 0.7, 0.05);
  EXPECT_NEAR(veiled.channel("Z").at(4, 4), 5, 1e-4);
}

TEST_P(Mattes, AGroundHasOneUnlessItShowsOnlyShadows) {
  const test::TempFolder folder;
  for (const char* mode : {"ground.mode=matte", "ground.mode=shadows"}) {
    const LayeredFile file = exported(device, two_cards(folder, {mode, "render.spp=4"}));
    EXPECT_EQ(file.matte("CryptoObject", {"ground"}).at(9, 9),
              std::string_view(mode).ends_with("matte") ? 1 : 0);
    EXPECT_NEAR(file.channel("Z").at(9, 9), 0.5 / 0.225, 1e-2);
  }
}

TEST_P(Mattes, HoldAFadingFloorAndTheLightsThatTheCameraSees) {
  const test::TempFolder folder;
  ExportJob job = two_cards(folder, {"ground.mode=glossy", "ground.fade=2", "render.spp=16"});
  load_document(job.document);
  using enum scene::Light::Kind;
  const auto add = [&job](const char* name, const scene::Light& light) {
    job.document.scene.nodes.add({.name = name, .content = light});
  };
  add("bulb", {.position = {0, 3, 0}});
  add("hidden", {.kind = kRectangle, .position = {-0.5F, 0, 2}, .direction = {0, 0, 1}});
  add("seen", {.kind = kDisc,
               .position = {0.25F, 0.25F, 2},
               .direction = {0, 0, 1},
               .radius = 0.2F,
               .camera_visible = true});
  const LayeredFile file = exported(device, job);
  EXPECT_EQ(file.matte("CryptoObject", {"seen"}).at(7, 2), 1);
  EXPECT_NEAR(file.channel("Z").at(7, 2), 2, 1e-4);
  EXPECT_EQ(file.matte("CryptoObject", {"near"}).at(2, 4), 1);
  EXPECT_LT(
      farthest_apart(file.matte("CryptoMaterial", {"red", "green", "light", "ground"}), file.channel("A")),
      1e-4);
  EXPECT_EQ(nlohmann::json::parse(file.header().texts.at("cryptomatte/3ae39a5/manifest")).size(), 4U);
}

TEST_P(Mattes, APictureOfSeveralRunsOfPixelsIsWhole) {
  const test::TempFolder folder;
  ExportJob job = two_cards(folder, {"render.spp=1", "camera.fov=12"});
  job.document.size = {757, 701};
  const LayeredFile file = exported(device, job);
  const Image<float> ids = file.channel("CryptoObject00.R");
  const Image<float> red = file.channel("R");
  int wrong = 0;
  for (std::size_t i = 0; i < ids.pixels.size(); ++i)
    wrong += (ids.pixels[i] == matte_id("near")) != (red.pixels[i] == 1) ? 1 : 0;
  EXPECT_LE(wrong, 2);
  EXPECT_EQ(ids.at(0, 700), matte_id("near"));
}

TEST_P(Mattes, MergedPartsHaveThoseOfOneRun) {
  const test::TempFolder folder;
  const LayeredFile whole = exported(device, two_cards(folder, {"camera.aperture=0.5", "render.spp=16"}));
  MergeJob merge{.outputs = {folder.path() / "merged.exr"}};
  for (const Range range : {Range{0, 3}, {3, 4}, {4, 16}}) {
    ExportJob job = two_cards(folder, {"camera.aperture=0.5", "render.denoise=fast"});
    job.document.params.set(&render::Settings::Render::first_sample, range.begin);
    job.document.params.set(&render::Settings::Render::spp, range.size());
    job.part = true;
    job.outputs = {merge.parts.emplace_back(frame_path(folder.path() / "#.exr", range.begin))};
    exported(device, job);
  }
  EXPECT_TRUE(merge_parts(device, merge).warnings.empty());
  const LayeredFile merged(merge.outputs[0]);
  for (const char* name : {"near", "far"})
    EXPECT_LT(farthest_apart(merged.matte("CryptoObject", {name}), whole.matte("CryptoObject", {name})),
              1e-6);
  EXPECT_EQ(merged.channel("Z").pixels, whole.channel("Z").pixels);

  // A part with the older layers alone.
  ExportJob plain =
      two_cards(folder, {"camera.aperture=0.5", "render.denoise=fast", "render.layers=off", "render.spp=3"});
  plain.part = true;
  plain.outputs = {merge.parts[0]};
  exported(device, plain);
  EXPECT_EQ(merge_parts(device, merge).warnings.size(), 1U);
  EXPECT_FALSE(LayeredFile(merge.outputs[0]).header().channels.contains("Z"));
}

}  // namespace
}  // namespace lucida::batch
