#include "kernels/core/format.h"

namespace lucida::detail {

std::string format_arguments(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

}  // namespace lucida::detail
