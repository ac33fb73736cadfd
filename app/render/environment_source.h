// What env.source stands for: a file, a built-in sky, an even radiance or nothing.
#pragma once

#include <string>
#include <string_view>

#include "app/render/settings.h"
#include "kernels/light/environment_map.h"

namespace lucida::render {

/// True if this value of env.source names a file.
bool is_environment_path(std::string_view source);

/// The parameters that an environment's map is made from.
class EnvironmentSource {
 public:
  explicit EnvironmentSource(const Settings::Env& env);

  kernels::EnvironmentMap load(const Device& device) const;
  bool operator==(const EnvironmentSource&) const = default;

 private:
  std::string name_;
  vec2 sun_{0};
};

}  // namespace lucida::render
