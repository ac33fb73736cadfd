// Sliders and dragged fields whose numbers can always be read: no exponent, and no handle over the digits.
#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>

#include <imgui.h>

#include "kernels/core/vec.h"

namespace lucida::viewer {

/// It reads `shown`, over a thin track. A value that is typed may lie outside the range.
bool open_slider(const char* id, double& value, double min, double max, std::string_view shown,
                 bool logarithmic = false);

/// The same for any type of number, which stays in the range.
template <class T>
bool slider(const char* id, T& value, T min, T max, std::string_view shown, bool logarithmic = false) {
  auto real = static_cast<double>(value);
  const auto least = static_cast<double>(min);
  const auto most = static_cast<double>(max);
  if (!open_slider(id, real, least, most, shown, logarithmic) || std::isnan(real)) return false;
  value = static_cast<T>(std::clamp(std::is_integral_v<T> ? std::round(real) : real, least, most));
  return true;
}

/// These two change by `speed` a pixel.
bool drag_number(const char* id, double& value, float speed, double min, double max);
bool drag_vector(const char* id, glm::dvec3& value, float speed, double min, double max);

}  // namespace lucida::viewer
