// A scene under construction, with a camera and a light, that a test can render.
#pragma once

#include "kernels/denoise/denoiser.h"
#include "kernels/integrator/device_scene.h"
#include "kernels/integrator/path_tracer.h"
#include "kernels/light/environment_map.h"
#include "tests/support/devices.h"
#include "tests/support/shapes.h"

namespace lucida::test {

struct Stage {
  SceneData scene;
  /// By default it sees little more than the origin, from +Z.
  Camera camera{.eye = {0, 0, 5}, .fov = 0.1F};
  IntegratorSettings settings;
  vec3 sky{0};
  /// Replaces `sky` if it has pixels.
  ImageF sky_map;
  ivec2 size{8, 8};
  u64 nonfinite_samples = 0;

  u32 add(const Material& material) {
    scene.materials.push_back(material);
    return static_cast<u32>(scene.materials.size() - 1);
  }

  SceneInstance& add(Mesh mesh, const Material& material) {
    scene.meshes.push_back(std::move(mesh));
    return scene.instances.emplace_back(
        SceneInstance{.mesh = static_cast<u32>(scene.meshes.size() - 1), .material = add(material)});
  }

  /// A square across the Z axis that faces +Z.
  SceneInstance& add_sheet(float z, float half_size, const Material& material) {
    return add(quad({0, 0, z}, {half_size, 0, 0}, {0, half_size, 0}), material);
  }

  void add_sphere(vec3 centre, float radius, const Material& material) {
    scene.spheres.push_back({centre, radius, {}, add(material)});
  }

  u32 add_texture(Image8 image, Texture texture = {}) {
    texture.image = static_cast<u32>(scene.images.size());
    scene.images.push_back(std::move(image));
    scene.textures.push_back(texture);
    return static_cast<u32>(scene.textures.size() - 1);
  }

  /// Denoised if the settings keep AOVs.
  ImageF render(const Device& device, int samples, double budget_ms = kInfinity) {
    const DeviceScene uploaded(device, scene);
    const EnvironmentMap environment =
        sky_map.pixels.empty() ? EnvironmentMap(sky) : EnvironmentMap(device, sky_map);
    PathTracer tracer(device);
    tracer.start(uploaded.view(camera, size, environment.view(), settings), uploaded.accelerator());
    while (tracer.samples() < samples && !tracer.converged())
      nonfinite_samples += tracer.advance(budget_ms, samples).nonfinite_samples;
    ImageF image(size);
    Denoiser denoiser;
    image.pixels = download(device, settings.aovs ? denoiser.run(device, {tracer.film(), tracer.aovs(), size,
                                                                          settings.transparent})
                                                  : tracer.film());
    return image;
  }

  /// Also expects every sample to be finite.
  vec3 mean(const Device& device, int samples = 1024) {
    glm::dvec4 sum(0);
    for (const vec4 pixel : render(device, samples).pixels) sum += pixel;
    EXPECT_EQ(nonfinite_samples, 0U);
    return sum / static_cast<double>(size.x * size.y);
  }
};

inline Material matte(float albedo) { return {.base_color = vec3(albedo)}; }
inline Material lamp(float radiance) { return {.base_color = vec3(0), .emission = vec3(radiance)}; }
inline Material metal(float roughness) {
  return {.base_color = vec3(1), .metallic = 1, .roughness = roughness};
}
inline Material glass(float roughness) {
  return {.base_color = vec3(1), .specular = 1, .roughness = roughness, .transmission = 1, .solid = true};
}

}  // namespace lucida::test
