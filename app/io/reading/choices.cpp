#include "app/io/reading/choices.h"

#include <algorithm>

#include "app/base/file_bytes.h"
#include "app/base/wording.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

std::size_t choose(const std::vector<std::string>& names, const std::string& wanted,
                   const std::string& what) {
  auto found = std::ranges::find(names, wanted);
  if (found == names.end()) found = std::ranges::find(names, lower_case(wanted), lower_case);
  if (found != names.end()) return found - names.begin();
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (wanted == std::to_string(i)) return i;
    list += (i == 0 ? "" : ", ") + in_quotes(names[i]);
  }
  throw UsageError("no " + what + " " + in_quotes(wanted) + "; the file has " +
                   (list.empty() ? "none" : list));
}

}  // namespace

std::optional<std::size_t> chosen_variant(const Scene& scene, const LoadOptions& options) {
  if (options.variant.empty()) return std::nullopt;
  return choose(scene.variants, options.variant, "material variant");
}

std::optional<std::size_t> chosen_animation(const Scene& scene, const LoadOptions& options) {
  const std::size_t index =
      options.animation.empty() ? 0 : choose(scene.animations, options.animation, "animation");
  if (options.time >= 0 && !scene.animations.empty()) return index;
  return std::nullopt;
}

}  // namespace lucida
