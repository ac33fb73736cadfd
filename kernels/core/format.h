// std::format, compiled once. Each file that calls std::format itself spends seconds on its templates.
#pragma once

#include <format>
#include <string>

namespace lucida {

namespace detail {
std::string format_arguments(std::string_view pattern, std::format_args arguments);
}

template <class... Args>
std::string formatted(std::format_string<const Args&...> pattern, const Args&... args) {
  return detail::format_arguments(pattern.get(), std::make_format_args(args...));
}

}  // namespace lucida
