// The renderer's ray queries, as a task on the render thread sees them.
#pragma once

#include "app/render/renderer.h"

namespace lucida::viewer {

class RayCaster {
 public:
  using Hit = std::optional<render::Renderer::Pick>;

  /// `size` is the one that the renderer works at, which is smaller in a preview.
  RayCaster(render::Renderer& renderer, ivec2 size) : renderer_(renderer), size_(size) {}

  /// `point` is in shares of the picture's width and height.
  Hit pick(vec2 point) const { return renderer_.pick(point * vec2(size_)); }
  Hit cast(vec3 origin, vec3 direction) const { return renderer_.cast(origin, direction); }

 private:
  render::Renderer& renderer_;
  ivec2 size_;
};

}  // namespace lucida::viewer
