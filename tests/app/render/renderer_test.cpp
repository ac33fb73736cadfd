#include "app/render/renderer.h"

#include "app/render/scene_defaults.h"
#include "kernels/exec/buffer.h"
#include "tests/app/render/ball_scene.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"

namespace lucida::render {
namespace {

LUCIDA_DEVICE_SUITE(Rendering);

using test::ball_of;

std::string default_environment(const scene::Scene& scene) {
  Params params;
  apply_scene_defaults(scene::PosedScene(scene), 1, params);
  return params[&Settings::Env::source];
}

ImageF render(const Device& device, const scene::Scene& scene, Params params, ivec2 size, int samples) {
  apply_scene_defaults(scene::PosedScene(scene), static_cast<float>(size.x) / static_cast<float>(size.y),
                       params);
  Renderer renderer(device);
  renderer.sync(scene, {});
  renderer.configure(settings_from(params), size);
  while (renderer.stats().samples < samples) renderer.advance(100, samples);
  EXPECT_EQ(renderer.stats().nonfinite_samples, 0U);
  ImageF image(size);
  image.pixels = download(device, renderer.picture().pixels);
  return image;
}

TEST(SceneDefaults, TheStudioLightsWhatCannotLightItself) {
  EXPECT_EQ(default_environment(ball_of({})), "studio");
  EXPECT_EQ(default_environment(ball_of({.emission = vec3(0.1F)})), "none");

  scene::Scene indicator = ball_of({});
  const Id<scene::Node> bulb = test::add_ball(indicator, {.emission = {1, 0, 0}}, 0.02);
  EXPECT_EQ(default_environment(indicator), "studio");
  indicator.materials.edit({1}).material.emission = vec3(100);
  EXPECT_EQ(default_environment(indicator), "none");
  indicator.nodes.edit(bulb).hidden = true;
  EXPECT_EQ(default_environment(indicator), "studio");

  scene::Scene label = ball_of({.emission = vec3(1)});
  label.images.add(Image8({1, 1}, {255, 255, 255, 255}));
  label.textures.add({});
  label.materials.edit({0}).material.set_map(kernels::kEmissionMap, 0);
  EXPECT_EQ(default_environment(label), "studio");
  label.materials.edit({0}).material.emission = vec3(5);
  EXPECT_EQ(default_environment(label), "none");

  scene::Scene lamp = ball_of({});
  const Id<scene::Node> light = lamp.nodes.add({.content = scene::Light(), .hidden = true});
  EXPECT_EQ(default_environment(lamp), "studio");
  lamp.nodes.edit(light).hidden = false;
  EXPECT_EQ(default_environment(lamp), "none");
  lamp.materials.edit({0}).material.metallic = 1;
  EXPECT_EQ(default_environment(lamp), "studio");
}

TEST(SceneDefaults, TheViewAndTheGroundFitWhatIsVisible) {
  const auto defaults = [](const scene::Scene& scene) {
    Params params;
    apply_scene_defaults(scene::PosedScene(scene), 1, params);
    return settings_from(params);
  };
  scene::Scene scene = ball_of({});
  const Settings alone = defaults(scene);
  const Id<scene::Node> large = test::add_ball(scene, {}, 4);
  EXPECT_EQ(defaults(scene).ground.height, -4);
  EXPECT_LT(distance(defaults(scene).camera.eye, 4.0 * alone.camera.eye), 1e-4F);
  scene.nodes.edit(large).hidden = true;
  EXPECT_EQ(invalidated(alone, defaults(scene)), Invalidates::kNothing);
}

TEST_P(Rendering, FramesTheWholeModelAtAnyAspectRatio) {
  for (const ivec2 size : {ivec2(96, 48), ivec2(48, 96)}) {
    const ImageF image = render(device, ball_of({}), {}, size, 1);
    EXPECT_EQ(image.at(size.x / 2, size.y / 2).w, 1);
    for (int x = 0; x < size.x; ++x) EXPECT_EQ(image.at(x, 0).w + image.at(x, size.y - 1).w, 0);
    for (int y = 0; y < size.y; ++y) EXPECT_EQ(image.at(0, y).w + image.at(size.x - 1, y).w, 0);
  }
}

TEST_P(Rendering, ClayMeansAreThoseOfOptix) {
  LUCIDA_SKIP_WITHOUT_DATA();
  struct Shot {
    const char* file;
    vec3 eye;
    vec3 target;
    double fov;
    double mean;
  };
  for (const Shot& shot :
       {Shot{"scenes/bunny/stanford-bunny.obj", {-0.017, 0.13, 0.28}, {-0.017, 0.11, 0}, 35, 0.9017},
        Shot{"gltf/ToyCar/glTF/ToyCar.gltf", {0.035, 0.025, 0.045}, {0, 0, 0}, 35, 0.7779},
        Shot{"scenes/kitchen/kitchen.gltf", {1.211, 1.805, 3.852}, {0.773, 1.763, 2.954}, 36, 0.0867}}) {
    Params params;
    params.set(&Settings::Camera::eye, shot.eye);
    params.set(&Settings::Camera::target, shot.target);
    params.set(&Settings::Camera::fov, shot.fov);
    params.set(&Settings::Render::clay, 0.7);
    params.set(&Settings::Env::source, "1,1,1");
    params.set(&Settings::Render::max_bounces, 8);
    const ImageF image =
        render(device, io::load_scene(test::data_folder() / shot.file), params, {480, 270}, 8);
    double sum = 0;
    for (const vec4 pixel : image.pixels) sum += pixel.y;
    EXPECT_NEAR(sum / static_cast<double>(image.pixels.size()) / shot.mean, 1, 0.005) << shot.file;
  }
}

TEST_P(Rendering, EveryRealModelShowsWithOnlyFiniteSamples) {
  LUCIDA_SKIP_WITHOUT_DATA();
  int models = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(test::data_folder())) {
    if (std::string(" .gltf .glb .obj .ply .stl .STL ").find(" " + entry.path().extension().string() + " ") ==
        std::string::npos) {
      continue;
    }
    ++models;
    SCOPED_TRACE(entry.path());
    float covered = 0;
    for (const vec4 pixel : render(device, io::load_scene(entry.path()), {}, {48, 32}, 4).pixels) {
      covered += pixel.w;
    }
    EXPECT_GT(covered, 0) << entry.path();
  }
  EXPECT_GT(models, 0);
}

}  // namespace
}  // namespace lucida::render
