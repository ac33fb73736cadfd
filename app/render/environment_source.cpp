#include "app/render/environment_source.h"

#include "app/io/image/image_io.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "kernels/light/skies.h"

namespace lucida {

bool is_environment_path(std::string_view source) {
  return source != "none" && source != "sky" && source != "studio" &&
         source.find_first_not_of("0123456789.,+-eE ") != std::string_view::npos;
}

EnvironmentSource::EnvironmentSource(const Settings::Env& env) : name_(env.source) {
  if (name_ == "sky") sun_ = vec2(env.sun_elevation, env.sun_azimuth);
}

EnvironmentMap EnvironmentSource::load(const Device& device) const {
  if (is_environment_path(name_)) return {device, read_environment(name_)};
  if (name_ == "none" || name_.empty()) return EnvironmentMap();
  if (name_ == "sky") return {device, sun_and_sky(sun_.x, sun_.y)};
  if (name_ == "studio") return {device, studio()};
  const std::optional<vec3> radiance = parse_vec3(name_);
  if (!radiance || *radiance != abs(*radiance)) {
    throw UsageError(
        formatted("--env takes a file, sky, studio, none or R,G,B of at least 0, not '{}'", name_));
  }
  return EnvironmentMap(*radiance);
}

}  // namespace lucida
