#include "app/cli/demo_input.h"

#include "app/cli/terminal.h"
#include "app/demos/pathtracer/scene_params.h"
#include "app/scene/builtin/builtin.h"

namespace lucida::cli {

DemoInput demo_input(const Options& options, const DemoInfo& demo, ivec2 default_size) {
  DemoInput input{.params = options.params, .size = options.size.value_or(default_size)};
  if (!demo.uses_scene) return input;
  input.scene = std::make_shared<const Scene>(
      load_scene(options.scene.empty() ? kDefaultScene : options.scene, load_options(input.params)));
  for (const std::string& warning : input.scene->warnings) print_message("warning: " + warning);
  apply_scene_defaults(*input.scene, static_cast<float>(input.size.x) / static_cast<float>(input.size.y),
                       input.params);
  return input;
}

}  // namespace lucida::cli
