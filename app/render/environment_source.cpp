#include "app/render/environment_source.h"

#include "app/io/image/image_io.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "kernels/light/skies.h"

namespace lucida::render {

bool is_environment_path(std::string_view source) {
  return source != "none" && source != "sky" && source != "studio" && source != "softboxes" &&
         source != "strips" && source.find_first_not_of("0123456789.,+-eE ") != std::string_view::npos;
}

EnvironmentSource::EnvironmentSource(const Settings::Env& env) : name_(env.source) {
  if (name_ == "sky") sun_ = vec2(env.sun_elevation, env.sun_azimuth);
}

kernels::EnvironmentMap EnvironmentSource::load(const Device& device) const {
  if (is_environment_path(name_)) return {device, io::read_environment(name_)};
  if (name_ == "none" || name_.empty()) return kernels::EnvironmentMap();
  if (name_ == "sky") return {device, kernels::sun_and_sky(sun_.x, sun_.y)};
  if (name_ == "studio") return {device, kernels::studio()};
  if (name_ == "softboxes") return {device, kernels::softboxes()};
  if (name_ == "strips") return {device, kernels::strips()};
  const std::optional<vec3> radiance = parse_vec3(name_);
  if (!radiance || *radiance != abs(*radiance)) {
    throw UsageError(formatted(
        "--env takes a file, sky, studio, softboxes, strips, none or R,G,B of at least 0, not '{}'", name_));
  }
  return kernels::EnvironmentMap(*radiance);
}

}  // namespace lucida::render
