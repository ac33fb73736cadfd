// A scene under construction, with a camera and a light, that a test can render.
#pragma once

#include <bit>
#include <utility>

#include "app/render/device_scene.h"
#include "kernels/denoise/denoiser.h"
#include "kernels/integrator/path_tracer.h"
#include "kernels/light/environment_map.h"
#include "tests/support/devices.h"
#include "tests/support/scene_builder.h"

namespace lucida::test {

struct Stage : SceneBuilder {
  /// By default it sees little more than the origin, from +Z.
  kernels::Camera camera{.eye = {0, 0, 5}, .fov = 0.1F};
  kernels::IntegratorSettings settings;
  vec3 sky{0};
  /// Replaces `sky` if it has pixels.
  ImageF sky_map;
  ivec2 size{8, 8};
  u64 nonfinite_samples = 0;

  /// Denoised if the settings keep AOVs.
  ImageF render(const Device& device, int samples, double budget_ms = kInfinity) {
    render::DeviceScene uploaded(device);
    uploaded.sync(scene, {});
    const kernels::EnvironmentMap environment =
        sky_map.pixels.empty() ? kernels::EnvironmentMap(sky) : kernels::EnvironmentMap(device, sky_map);
    kernels::PathTracer tracer(device);
    tracer.start(make_render_view(uploaded.view(), camera, size, environment.view(), settings),
                 uploaded.accelerator());
    while (tracer.samples() < samples && !tracer.converged())
      nonfinite_samples += tracer.advance(budget_ms, samples).nonfinite_samples;
    ImageF image(size);
    kernels::Denoiser denoiser;
    image.pixels = download(device, settings.aovs ? denoiser.run(device, {tracer.film(), tracer.aovs(), size,
                                                                          settings.transparent})
                                                  : tracer.film());
    return image;
  }

  /// Also expects every sample to be finite. A long render leaves out the samples in which so small a picture
  /// has no guiding cache yet.
  vec3 mean(const Device& device, int samples = 1024) {
    constexpr u32 kUnguidedPaths = 1U << 16;
    const u32 unguided = std::bit_ceil(ceil_div(kUnguidedPaths, static_cast<u32>(size.x * size.y)));
    const u32 first = std::exchange(settings.first_sample, samples >= 128 ? unguided : 0);
    glm::dvec4 sum(0);
    for (const vec4 pixel : render(device, samples).pixels) sum += pixel;
    settings.first_sample = first;
    EXPECT_EQ(nonfinite_samples, 0U);
    return sum / static_cast<double>(size.x * size.y);
  }
};

}  // namespace lucida::test
