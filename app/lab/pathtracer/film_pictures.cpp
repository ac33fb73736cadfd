#include "app/lab/pathtracer/film_pictures.h"

#include "kernels/denoise/open_image_denoise.h"
#include "kernels/integrator/traversal_cost.h"

namespace lucida {

bool pictures_need_guides(const Params& params) {
  const std::string& pass = params.get_text("view.pass");
  return params.get_text("render.denoise") != "off" || params.get_bool("render.layers") ||
         (pass != "color" && pass != "cost");
}

void FilmPictures::start(const DeviceScene& scene, const Camera& camera, ivec2 size, bool same_light) {
  scene_ = &scene;
  camera_ = camera;
  size_ = size;
  polished_samples_ = -1;
  live_samples_ = 0;
  if (!same_light) history_.clear();
  history_.move_to(camera);
}

Picture FilmPictures::live(const Params& params) { return made(params, true); }

Picture FilmPictures::finished(const Params& params, Progress* progress) {
  if (params.get_text("render.denoise") == "oidn" && params.get_text("view.pass") == "color" &&
      polished_samples_ != tracer_.samples()) {
    polished_samples_ = -1;
    polished_ = {};
    polished_ = OpenImageDenoise().run(device_, film(params), progress);
    polished_samples_ = tracer_.samples();
  }
  return made(params, false);
}

FilmView FilmPictures::film(const Params& params) const {
  return {tracer_.film(), tracer_.guides(), size_, params.get_bool("render.transparent")};
}

Picture FilmPictures::made(const Params& params, bool live) {
  const FilmView raw = film(params);
  if (const std::string& name = params.get_text("view.pass"); name != "color") {
    return {.pixels = pass(name, raw), .size = size_, .radiance = false, .guides = raw.guides};
  }
  const std::string& denoise = params.get_text("render.denoise");
  View<const vec4> pixels = raw.pixels;
  if (denoise == "oidn" && polished_samples_ == tracer_.samples()) {
    pixels = polished_.view();
  } else if (denoise != "off" && tracer_.samples() > 0) {
    pixels = filtered(raw, live);
  }
  return {.pixels = pixels, .size = size_, .transparent = raw.transparent, .guides = raw.guides};
}

View<const vec4> FilmPictures::filtered(const FilmView& film, bool live) {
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

View<const vec4> FilmPictures::pass(const std::string& name, const FilmView& film) {
  if (name == "albedo") return passes_.albedo(device_, film);
  if (name == "normal") return passes_.normal(device_, film);
  if (name == "depth") return passes_.depth(device_, film);
  if (name == "samples") return passes_.samples(device_, film, tracer_.samples());
  costs_.reserve(device_, film.pixels.size);
  const View<vec2> costs{costs_.data(), film.pixels.size};
  measure_traversal_cost(scene_->view(camera_, size_, {}, {}), scene_->accelerator(), costs);
  return passes_.cost(device_, costs);
}

}  // namespace lucida
