#include "app/render/film_pictures.h"

#include "kernels/integrator/traversal_cost.h"

namespace lucida::render {

bool pictures_need_aovs(const Settings& settings) {
  return settings.render.denoise != Denoise::kOff || settings.render.layers ||
         (settings.view.pass != Aov::kColor && settings.view.pass != Aov::kCost);
}

kernels::Lens FilmPictures::start(const Settings& settings, const Shot& shot,
                                  std::optional<FrameQuality> frame, Change change) {
  if (frame && !moving_) moving_.emplace(device_);
  if (moving_) moving_->leave(film(), change);
  const kernels::Lens lens =
      frame ? shot.view.lens.jittered(moving_->jitter(frame->upscale)) : shot.view.lens;
  shot_ = shot;
  frame_ = frame;
  size_ = lens.size();
  denoised_ = {};

  const Denoise denoise = settings.render.denoise;
  if (denoise != Denoise::kOidn) network_.reset();
  if (denoise == Denoise::kFast && !frame) denoiser_.reserve(device_, size_);
  if (denoise == Denoise::kOidn && !frame && has_network())
    network_->reserve(size_, shot.view.settings.transparent);
  return lens;
}

void FilmPictures::plan() {
  if (frame_) tracer_.focus(moving_->plan_frame(shot_, *frame_), shot_.view.lens);
}

/// Without the library, live() falls back to the fast denoiser, and finished() throws the reason.
bool FilmPictures::has_network() {
  try {
    if (!network_ && !lacks_network_) network_.emplace(device_);
  } catch (const Error&) {
    lacks_network_ = true;
  }
  return network_.has_value();
}

Denoise FilmPictures::live_denoiser(Denoise wanted) {
  return wanted == Denoise::kOidn && device_.is_cuda() && has_network() ? wanted : Denoise::kFast;
}

Picture FilmPictures::live(const Settings& settings) { return made(settings, false, nullptr); }

Picture FilmPictures::finished(const Settings& settings, Progress* progress) {
  return made(settings, true, progress);
}

kernels::FilmView FilmPictures::film() const {
  return {tracer_.film(), tracer_.aovs(), size_, shot_.view.settings.transparent};
}

Picture FilmPictures::made(const Settings& settings, bool finished, Progress* progress) {
  const kernels::FilmView raw = film();
  if (settings.view.pass != Aov::kColor) {
    return {.pixels = pass(settings.view.pass, raw), .size = size_, .radiance = false, .aovs = raw.aovs};
  }
  Picture picture{
      .pixels = raw.pixels, .size = size_, .transparent = raw.transparent, .aovs = raw.aovs, .plate = plate_};
  const Denoise denoise = settings.render.denoise;
  if (denoise == Denoise::kOff || tracer_.samples() == 0) return picture;
  picture.pixels = frame_ ? denoised_frame() : denoised_still(denoise, finished, progress);
  picture.size = shot_.view.lens.size();
  if (picture.size != size_) picture.aovs = {};
  return picture;
}

/// Never by the network, which expects noise that is independent from pixel to pixel.
View<const vec4> FilmPictures::denoised_frame() {
  if (denoised_.samples == 0)
    denoised_ = {moving_->finish_frame(shot_, tracer_.writable_film(), denoiser_), 1};
  return denoised_.pixels;
}

View<const vec4> FilmPictures::denoised_still(Denoise wanted, bool finished, Progress* progress) {
  const int samples = tracer_.samples();
  const Denoise by = finished ? wanted : live_denoiser(wanted);
  // Fewer new samples would not show, and on a CPU the filter can cost as much as a sample of a simple scene.
  const bool serves = denoised_.finished ? denoised_.by == wanted && samples == denoised_.samples
                                         : !finished && denoised_.by == by &&
                                               samples <= denoised_.samples + denoised_.samples / 8;
  if (serves) return denoised_.pixels;

  denoised_ = {};
  if (by == Denoise::kOidn && !network_) network_.emplace(device_);
  View<const vec4> pixels =
      by == Denoise::kOidn ? network_->run(film(), progress) : denoiser_.run(device_, film());
  if (moving_) pixels = moving_->still(shot_, pixels, samples, !finished);
  denoised_ = {pixels, samples, by, finished};
  return pixels;
}

View<const vec4> FilmPictures::pass(Aov aov, const kernels::FilmView& film) {
  if (aov == Aov::kAlbedo) return passes_.albedo(device_, film);
  if (aov == Aov::kNormal) return passes_.normal(device_, film);
  if (aov == Aov::kDepth) return passes_.depth(device_, film);
  if (aov == Aov::kSamples) return passes_.samples(device_, film, tracer_.samples());
  costs_.reserve(device_, film.pixels.size);
  const View<vec2> costs{costs_.data(), film.pixels.size};
  measure_traversal_cost(shot_.view, *shot_.accelerator, costs);
  return passes_.cost(device_, costs);
}

}  // namespace lucida::render
