#include "app/render/film_pictures.h"

#include "kernels/integrator/traversal_cost.h"

namespace lucida::render {

bool pictures_need_aovs(const Settings& settings) {
  return settings.render.denoise != Denoise::kOff || settings.render.layers ||
         (settings.view.pass != Aov::kColor && settings.view.pass != Aov::kCost);
}

void FilmPictures::reserve(const Settings& settings, ivec2 size) {
  polished_samples_ = -1;
  if (settings.render.denoise != Denoise::kOidn) return network_.reset();
  try {
    network();
  } catch (const Error&) {
    return;  // the live picture does without the library, and finished() says that it is missing
  }
  network_->reserve(size);
}

kernels::OpenImageDenoise& FilmPictures::network() {
  return network_ ? *network_ : network_.emplace(device_);
}

void FilmPictures::start(const kernels::RenderView& scene, kernels::Accelerator& accelerator,
                         const kernels::Camera& camera, ivec2 size, bool same_light) {
  scene_ = scene;
  accelerator_ = &accelerator;
  size_ = size;
  polished_samples_ = -1;
  live_samples_ = 0;
  if (!same_light) history_.clear();
  history_.move_to(camera);
}

Picture FilmPictures::live(const Settings& settings) { return made(settings, true); }

Picture FilmPictures::finished(const Settings& settings, Progress* progress) {
  if (settings.render.denoise == Denoise::kOidn && settings.view.pass == Aov::kColor &&
      polished_samples_ != tracer_.samples()) {
    polished_samples_ = -1;
    polished_ = network().run(film(settings), progress);
    polished_samples_ = tracer_.samples();
  }
  return made(settings, false);
}

kernels::FilmView FilmPictures::film(const Settings& settings) const {
  return {tracer_.film(), tracer_.aovs(), size_, settings.render.transparent};
}

Picture FilmPictures::made(const Settings& settings, bool live) {
  const kernels::FilmView raw = film(settings);
  if (settings.view.pass != Aov::kColor) {
    return {.pixels = pass(settings.view.pass, raw), .size = size_, .radiance = false, .aovs = raw.aovs};
  }
  const Denoise denoise = settings.render.denoise;
  View<const vec4> pixels = raw.pixels;
  if (denoise == Denoise::kOidn && polished_samples_ == tracer_.samples()) {
    pixels = polished_;
  } else if (denoise != Denoise::kOff && tracer_.samples() > 0) {
    pixels = filtered(raw, live);
  }
  return {.pixels = pixels, .size = size_, .transparent = raw.transparent, .aovs = raw.aovs};
}

View<const vec4> FilmPictures::filtered(const kernels::FilmView& film, bool live) {
  if (!live) {
    live_samples_ = 0;
    return denoiser_.run(device_, film);
  }
  // Fewer new samples would not show, and on a CPU the filter can cost as much as a sample of a simple scene.
  if (tracer_.samples() > live_samples_ + live_samples_ / 8) {
    live_ = denoiser_.run(device_, film, &history_);
    live_samples_ = tracer_.samples();
  }
  return live_;
}

View<const vec4> FilmPictures::pass(Aov aov, const kernels::FilmView& film) {
  if (aov == Aov::kAlbedo) return passes_.albedo(device_, film);
  if (aov == Aov::kNormal) return passes_.normal(device_, film);
  if (aov == Aov::kDepth) return passes_.depth(device_, film);
  if (aov == Aov::kSamples) return passes_.samples(device_, film, tracer_.samples());
  costs_.reserve(device_, film.pixels.size);
  const View<vec2> costs{costs_.data(), film.pixels.size};
  measure_traversal_cost(scene_, *accelerator_, costs);
  return passes_.cost(device_, costs);
}

}  // namespace lucida::render
