#include "app/project/lay_over.h"

#include "app/render/settings.h"

namespace lucida::project {

void lay_over(Params& params, const Params& given) {
  if (given.is_set(&render::Settings::Render::spp) || given.is_set(&render::Settings::Render::seconds)) {
    params.reset(&render::Settings::Render::spp);
    params.reset(&render::Settings::Render::seconds);
  }
  if (given.is_set(&render::Settings::Scene::camera)) params.reset<render::Settings::Camera>();
  if (given.is_set(&render::Settings::Camera::fov)) params.reset(&render::Settings::Camera::focal_length);
  if (given.is_set(&render::Settings::Camera::aperture)) params.reset(&render::Settings::Camera::f_stop);
  for (const auto& [param, value] : given.values()) params.set_value(param, value);
}

}  // namespace lucida::project
