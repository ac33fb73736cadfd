// Frames of a moving picture, against converged stills and closed forms.
#include <set>

#include <glm/trigonometric.hpp>

#include "app/render/device_scene.h"
#include "kernels/integrator/gbuffer_pass.h"
#include "tests/app/render/shoot.h"
#include "tests/support/devices.h"
#include "tests/support/relative_mse.h"

namespace lucida::render {
namespace {

using namespace test;

LUCIDA_DEVICE_SUITE(Frames);

/// A scene, and a renderer that flies through it.
struct Flight : SceneBuilder {
  explicit Flight(const Device& on) : device(on), renderer(on) {
    settings.render = {.max_bounces = 2, .denoise = Denoise::kFast};
    settings.camera.fov = 30;
  }

  /// A checked wall and a ball, under a lamp that only chance finds.
  void furnish() {
    settings.render.light_sampling = false;
    Image8 checks({2, 2}, {240, 80, 60, 255});
    checks.at(0, 0) = checks.at(1, 1) = {200, 200, 200, 255};
    kernels::Material checked = matte(1);
    checked.set_map(kernels::kBaseColorMap,
                    add_texture(checks, {.nearest = true, .transform = {8, 1, -1, 8, 0, 0}}));
    add_sheet(-1, 4, checked);
    add_sphere({}, 0.6F, matte(0.7F));
    add_sphere({3, 4, 4}, 2.5F, lamp(8));
  }

  ImageF shown() {
    const Picture picture = renderer.picture();
    ImageF image(picture.size);
    image.pixels = download(device, picture.pixels);
    return image;
  }
  ImageF frame(FrameQuality quality = {}) {
    renderer.sync(scene, {});
    renderer.configure_frame(settings, size, quality);
    while (renderer.stats().samples == 0) renderer.advance(kInfinity, 1);
    return shown();
  }
  /// The last of some frames that end at the present view.
  ImageF arrive(FrameQuality quality = {}, int frames = 16) {
    for (int left = frames - 1; left > 0; --left) {
      settings.camera.eye.x = 0.06F * static_cast<float>(left);
      frame(quality);
    }
    settings.camera.eye.x = 0;
    return frame(quality);
  }
  ImageF rest(int samples) {
    renderer.sync(scene, {});
    renderer.configure(settings, size);
    while (renderer.stats().samples < samples) renderer.advance(kInfinity, samples);
    return shown();
  }
  /// By a renderer that has seen nothing else.
  ImageF still(int samples, Denoise denoise = Denoise::kFast) const {
    Settings fresh = settings;
    fresh.render.denoise = denoise;
    fresh.render.seed = 7;
    ImageF image(size);
    image.pixels = fresh_pixels(device, scene, {}, fresh, size, samples);
    return image;
  }

  Device device;
  Renderer renderer;
  Settings settings;
  ivec2 size{64, 48};
};

TEST_P(Frames, MotionVectorsLeadToWhereAPointWas) {
  // The view is 4 high in 40 pixels, so a move of 0.3 is one of 3 pixels.
  const kernels::Camera camera{.fov = glm::degrees(2 * std::atan(0.4F)), .orthographic = true};
  for (const std::string kind : {"camera", "shift", "baked mesh", "instance", "sphere", "morph"}) {
    SceneBuilder built;
    const Id<scene::Node> node =
        kind == "sphere" ? built.add_sphere({}, 1, matte(1)) : built.add_sheet(1, 1, matte(1));
    if (kind == "morph") {
      built.mesh(node).targets = {{.positions = std::vector(4, vec3(0.3F, 0, 0))}};
      built.animate(node, scene::Channel::Target::kWeights, {0}, {1});
    }
    if (kind == "instance")
      built.animate(node, scene::Channel::Target::kTranslation, {0, 0, 0}, {0.3F, 0, 0});
    DeviceScene uploaded(device);
    uploaded.sync(built.scene, {0});
    kernels::GBufferPass pass;
    pass.keep_pose(uploaded.accelerator().geometry());

    kernels::Camera before = camera;
    if (kind == "camera") before.eye.x = before.target.x = 0.3F;
    if (kind == "shift") before.shift.x = 3.0F / 40;
    if (kind == "baked mesh" || kind == "sphere") built.scene.nodes.edit(node).pose.move.x = 0.3F;
    uploaded.sync(built.scene, {1});
    const kernels::GBuffer gbuffer =
        pass.trace(make_render_view(uploaded.view(), camera, {40, 40}, {}, {}), uploaded.accelerator(),
                   kernels::Lens(before, {40, 40}, uploaded.view().origin), kernels::frame_jitter(3, 1));
    const auto motion = download(device, View<const kernels::MotionVector>{gbuffer.motion, 1600});
    EXPECT_LT(distance(motion[20 * 40 + 22].offset, vec2(-3, 0)), 1e-3F) << kind;
    EXPECT_NEAR(motion[20 * 40 + 22].previous_depth, 4, 0.02F) << kind;
    EXPECT_EQ(motion[0].depth, 0) << kind;
  }
}

TEST(FrameJitter, APathStartsAlongTheRayOfItsPixelAndEachPixelHasItsTurn) {
  const kernels::Lens lens({}, {20, 12}, {});
  for (const int side : {1, 2, 3}) {
    std::set<std::pair<int, int>> visited;
    for (int frame = 0; frame < side * side; ++frame) {
      const kernels::Jitter jitter = kernels::frame_jitter(frame + 5, side);
      const kernels::Lens film = lens.jittered(jitter);
      for (u32 path = 0; path < pixel_count(film.size()); ++path) {
        const ivec2 pixel = jitter.pixel_in(kernels::pixel_position(path, film.size()));
        const Ray ray = film.ray(path, {});
        EXPECT_LT(distance(vec2(lens.locate(ray.origin + ray.direction)), vec2(pixel) + jitter.within),
                  1e-3F);
        EXPECT_TRUE(visited.emplace(pixel.x, pixel.y).second);
      }
    }
  }
}

TEST_P(Frames, GatherSamplesWhileTheCameraMoves) {
  for (const bool orthographic : {false, true}) {
    Flight flight(device);
    flight.furnish();
    flight.settings.camera.orthographic = orthographic;
    const ImageF reference = flight.still(512);
    const double alone = relative_mse(flight.still(1), reference);
    const ImageF moving = flight.arrive();
    EXPECT_LT(relative_mse(moving, reference), alone / 3) << orthographic;
    EXPECT_NEAR(mean_red(moving.pixels) / mean_red(reference.pixels), 1, 0.05F);
    EXPECT_LT(relative_mse(flight.arrive({.upscale = 2}), reference), alone / 1.5) << orthographic;
  }
}

TEST_P(Frames, EdgesAreSmoothAtAnyUpscaleAndSmootherWithExtraPaths) {
  Flight flight(device);
  flight.settings.env.source = "0.5,0.5,0.5";
  flight.add(quad({}, {0.8F, 0.2F, 0}, {-0.2F, 0.8F, 0}), lamp(1));
  const ImageF reference = flight.still(256, Denoise::kOff);
  const double one_sample = relative_mse(flight.still(1, Denoise::kOff), reference);
  for (const int upscale : {1, 2, 3})
    EXPECT_LT(relative_mse(flight.arrive({upscale}), reference), one_sample / 3) << upscale;
  // Enough for the tiles on the edges only if the others get none.
  EXPECT_LT(relative_mse(flight.arrive({.extra_paths = 4}), reference), one_sample / 12);
}

TEST_P(Frames, AMovingObjectLeavesNoGhost) {
  for (const int upscale : {1, 3}) {
    Flight flight(device);
    flight.furnish();
    // Nothing else is bluer than it is red, and the card shines away from all of it.
    kernels::Material blue = lamp(20);
    blue.double_sided = false;
    blue.emission *= vec3(0, 0, 1);
    const Id<scene::Node> card = flight.add_sheet(1, 0.3F, blue);
    ImageF last;
    for (int step = -8; step <= 0; ++step) {
      flight.scene.nodes.edit(card).pose.move.x = 0.2F * static_cast<float>(step) + 0.8F;
      last = flight.frame({upscale});
    }
    for (int y = 0; y < 48; ++y) {
      for (int x = 0; x < 41; ++x) ASSERT_LT(last.at(x, y).z, last.at(x, y).x + 0.2F) << x << " " << y;
    }
    EXPECT_NEAR(last.at(50, 24).z, 20, 0.01F);
  }
}

TEST_P(Frames, NoticeAShadowOfSomethingOutOfView) {
  Flight flight(device);
  flight.settings.camera.fov = 10;
  flight.settings.env.source = "0.1,0.1,0.1";
  flight.add_sheet(0, 4, matte(0.8F));
  flight.add_sphere({6, 0, 6}, 1, lamp(100));
  const Id<scene::Node> shade = flight.add(quad({3, 20, 3}, {2, 0, -2}, {0, 3, 0}), matte(0));
  const float lit = mean_red(flight.arrive().pixels);
  flight.scene.nodes.edit(shade).pose.move.y = -20;
  const float shaded = mean_red(flight.still(64).pixels);
  ASSERT_LT(shaded, lit / 5);
  EXPECT_NEAR(mean_red(flight.frame().pixels), shaded, 0.05F * lit);
  flight.scene.nodes.edit(shade).pose.move.y = 0;
  EXPECT_NEAR(mean_red(flight.frame().pixels), lit, 0.05F * lit);
}

TEST_P(Frames, FollowEvenAFaintEditOfTheLightAtOnce) {
  Flight flight(device);
  flight.furnish();
  const float before = mean_red(flight.arrive().pixels);
  flight.material({2}).emission *= 1.2F;
  flight.frame();
  flight.frame();
  EXPECT_GT(mean_red(flight.frame().pixels), 1.1F * before);
}

TEST_P(Frames, ComeToRestWithNoPopOrMoreNoiseAndEndAsAnyStill) {
  for (const int upscale : {1, 2}) {
    Flight flight(device);
    flight.furnish();
    const ImageF reference = flight.still(512);
    const ImageF moving = flight.arrive({upscale});
    double error = relative_mse(moving, reference);
    EXPECT_LT(relative_mse(flight.rest(1), moving), error / 4);
    for (const int samples : {1, 2, 4, 8, 16, 32, 64}) {
      const double now = relative_mse(flight.rest(samples), reference);
      EXPECT_LT(now, 1.05 * std::exchange(error, now)) << samples;
    }
    const std::vector<vec4> fresh = fresh_pixels(device, flight.scene, {}, flight.settings, flight.size, 64);
    ImageF alone(flight.size);
    alone.pixels = fresh;
    EXPECT_LT(relative_mse(flight.shown(), alone), 1e-8);

    // Moving on starts from the still.
    flight.settings.camera.eye.x = 0.01F;
    EXPECT_LT(relative_mse(flight.frame({upscale}), reference), relative_mse(flight.still(1), reference) / 3);
  }
}

TEST_P(Frames, DoNotReachAFinishedPictureOrAStillOfAnotherView) {
  Flight flight(device);
  flight.furnish();
  flight.arrive();
  const std::vector<vec4> fresh = fresh_pixels(device, flight.scene, {}, flight.settings, flight.size, 1);
  EXPECT_NE(flight.rest(1).pixels, fresh);
  EXPECT_EQ(pixels_after(device, flight.renderer, 1), fresh);
  flight.arrive();
  flight.settings.camera.eye.x = 1;
  EXPECT_EQ(flight.rest(1).pixels, fresh_pixels(device, flight.scene, {}, flight.settings, flight.size, 1));
}

TEST_P(Frames, KeepAClearBackgroundAndItsShadow) {
  Flight flight(device);
  flight.settings.render.transparent = true;
  flight.settings.ground = {kernels::Ground::Mode::kShadows, -1};
  flight.settings.env.source = "1,1,1";
  flight.settings.camera = {.eye = {0, 1, 6}};
  flight.add_sphere({}, 1, matte(0.2F));
  const ImageF reference = flight.still(256);
  for (const int upscale : {1, 2}) {
    const ImageF moving = flight.arrive({upscale});
    EXPECT_EQ(moving.at(0, 0), vec4(0));
    EXPECT_NEAR(moving.at(32, 24).w, 1, 1e-5F);
    EXPECT_EQ(vec3(moving.at(32, 39)), vec3(0));
    EXPECT_NEAR(moving.at(32, 39).w, reference.at(32, 39).w, 0.1F);
  }
}

TEST_P(Frames, ShowACausticWithoutBlocks) {
  Flight flight(device);
  flight.settings.camera.fov = 6;
  // The mirror shows the sun at the same angle to the wall, so it doubles the light.
  flight.add_sheet(0, 9, matte(1));
  flight.add(quad({1, 0, 1}, {0, 0, 0.9F}, {0, 1.2F, 0}), metal(0));
  flight.add_light(sun_from({-1, 0, 1}));
  const ImageF expected(flight.size, vec4(2 * std::sqrt(0.5F)));
  const ImageF first = flight.frame();
  EXPECT_NEAR(mean_red(first.pixels), expected.pixels[0].x, 0.05F);
  // So small a still has nearly as many photons.
  EXPECT_LT(relative_mse(first, expected), relative_mse(flight.still(1), expected) / 2);
}

TEST_P(Frames, DispersionLeavesNoGrainOfColors) {
  Flight flight(device);
  flight.settings.env.source = "1,1,1";
  flight.settings.render.max_bounces = 16;
  kernels::Material gem = glass(0);
  gem.dispersion = 0.4F;
  flight.add_sphere({}, 2, gem);
  EXPECT_LT(relative_mse(flight.arrive(), ImageF(flight.size, vec4(1))), 0.01);
}

TEST_P(Frames, TakeAnySizeFromOneToTheNextInAnyMedium) {
  for (const std::string look : {"plain", "fog", "clay", "lens", "mirror", "oidn"}) {
    Flight flight(device);
    flight.settings.env.source = "1,1,1";
    // Under an even sky, whatever absorbs nothing is as bright as that.
    flight.add_sheet(0, 1, look == "mirror" ? metal(0) : matte(1));
    flight.settings.render.max_bounces = 16;
    if (look == "fog") flight.settings.fog = {.density = 0.2, .albedo = vec3(1)};
    if (look == "clay") flight.settings.render.clay = 1;
    if (look == "lens") flight.settings.camera = {.aperture = 0.2, .focus_distance = 3};
    if (look == "oidn") flight.settings.render.denoise = Denoise::kOidn;
    int upscale = 0;
    for (const ivec2 size :
         {ivec2(1, 1), ivec2(35, 2), ivec2(33, 31), ivec2(1, 9), ivec2(40, 37), ivec2(64, 9)}) {
      flight.size = size;
      const ImageF moving = flight.arrive({1 + upscale++ % 3, 2}, 3);
      EXPECT_NEAR(mean_red(moving.pixels), 1, 0.05F) << look << " " << size.x;
    }
  }
}

}  // namespace
}  // namespace lucida::render
