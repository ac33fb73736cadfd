#include "app/batch/sampling.h"

#include <algorithm>

#include "app/render/solids.h"
#include "kernels/core/error.h"

namespace lucida::batch {

void check_part(const Params& params) {
  if (params[&render::Settings::View::pass] != render::Aov::kColor)
    throw UsageError("a range of samples is rendered with view.pass=color; its layers hold the other passes");
}

Limits::Limits(const render::Progressive& picture, const Params& params) {
  const double seconds = params[&render::Settings::Render::seconds];
  if (seconds > 0) ms = 1000 * seconds;
  if (!picture.refines()) return;
  const bool timed_only = seconds > 0 && !params.is_set(&render::Settings::Render::spp);
  samples = static_cast<int>(timed_only ? Param(&render::Settings::Render::spp)->max
                                        : params[&render::Settings::Render::spp]);
}

double Limits::share(const render::Stats& stats, double spent_ms) const {
  return stats.converged ? 1 : std::max(1.0 * stats.samples / samples, spent_ms / ms);
}

Params sampling_params(Params params, bool part) {
  if (part && params[&render::Settings::Render::denoise] != render::Denoise::kOff) {
    params.set(&render::Settings::Render::denoise, render::Denoise::kOff);
    params.set(&render::Settings::Render::layers, true);
  }
  return params;
}

Params without_costly_setup(Params params, const Device& device, const scene::Scene& scene, ivec2 size) {
  using Render = render::Settings::Render;
  constexpr double kMostPaths = 1 << 23;
  constexpr int kMostSamples = 64;
  const Render given = params.get<Render>();
  if (!device.is_cuda() || given.denoise == render::Denoise::kOff ||
      given.spp * static_cast<double>(pixel_count(size)) > kMostPaths || given.spp > kMostSamples)
    return params;
  const scene::Model* opened = scene.models.find({0});
  bool has_camera = opened != nullptr && !opened->views.empty();
  bool needs_photons = false;
  scene.nodes.for_each([&](Id<scene::Node> /*id*/, const scene::Node& node) {
    has_camera |= node.model.index == 0 && std::holds_alternative<scene::CameraInstance>(node.content);
    if (const auto* light = std::get_if<scene::Light>(&node.content))
      needs_photons |= !light->is_panel() && light->kind != scene::Light::Kind::kSoft;
    if (const Id<scene::NamedMaterial> material = material_of(node))
      needs_photons |= render::is_solid(scene.materials[material].material);
  });
  if (has_camera) return params;
  params.set(&Render::guiding, false, Params::kFile);
  if (!needs_photons) params.set(&Render::caustics, kernels::Caustics::kOff, Params::kFile);
  return params;
}

bool keeps_samples(const Params& params, bool part) {
  return (part || params[&render::Settings::Render::denoise] == render::Denoise::kOff) &&
         params[&render::Settings::View::pass] == render::Aov::kColor;
}

SampleRecord record_samples(const Fingerprinter& fingerprinter, const Params& params, int samples) {
  const int first = params[&render::Settings::Render::first_sample];
  SampleRecord record{fingerprinter.of(params, Invalidates::kAccumulation), {{first, first + samples}}};
  for (const Param param : params.changed_since({})) {
    if (!params.is_set(param)) record.scene_values[param->key] = to_text(params.value(param));
  }
  return record;
}

Layers layers_to_write(const render::Picture& picture, const Params& params, bool part) {
  if (picture.aovs.empty()) return Layers::kOff;
  if (keeps_samples(params, part) && (part || params[&render::Settings::Render::noise_threshold] > 0))
    return Layers::kAll;
  return params[&render::Settings::Render::layers] ? Layers::kSurface : Layers::kOff;
}

}  // namespace lucida::batch
