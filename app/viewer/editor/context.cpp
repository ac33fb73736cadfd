#include "app/viewer/editor/context.h"

namespace lucida::viewer::edit {

std::string_view display_name(const scene::Node& node) {
  constexpr std::array kKinds = {"group", "mesh", "sphere", "light", "camera", "label"};
  static_assert(kKinds.size() == std::variant_size_v<decltype(node.content)>);
  return node.name.empty() ? kKinds[node.content.index()]
                           : std::string_view(node.name).substr(0, node.name.find('\n'));
}

}  // namespace lucida::viewer::edit
