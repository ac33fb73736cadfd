#include "app/io/reading/load.h"

#include "app/io/builtin/builtin.h"
#include "app/io/reading/model.h"

namespace lucida::io {

scene::Scene load_scene(const std::string& source, const LoadOptions& options, Progress* progress) {
  constexpr std::string_view kBuiltinPrefix = "builtin:";
  if (progress != nullptr) progress->report(0);
  Loading loading(source, options, progress);
  scene::Scene scene = source.starts_with(kBuiltinPrefix)
                           ? builtin_scene(source.substr(kBuiltinPrefix.size()))
                           : read_model(loading);
  if (progress != nullptr) progress->report(1);
  return scene;
}

}  // namespace lucida::io
