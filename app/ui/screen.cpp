#include "app/ui/screen.h"

#include "app/demos/view_params.h"

namespace lucida {
namespace {

/// Long enough for a GPU's resolve to make this frame, short enough never to cost one.
constexpr double kPatienceMs = 4;

}  // namespace

void Screen::collect(double patience_ms) {
  if (presenter_.finish(patience_ms)) shown_ = started_;
}

void Screen::update(const std::shared_ptr<const Frame>& newest, const Params& params, u64 edit) {
  collect(0);
  if (!newest) shown_ = {};
  if (presenter_.busy()) return;
  if (!newest) {
    started_ = shown_ = {};
    return;
  }
  const Request wanted{newest, display_settings(params, newest->radiance),
                       params.get_bool("window.host_copy"), edit};
  if (wanted.frame == started_.frame && wanted.settings == started_.settings &&
      wanted.host_copy == started_.host_copy) {
    shown_.edit = edit;
    return;
  }
  started_ = wanted;
  presenter_.start({newest->device(), newest->pixels(), newest->size, newest->full_size, wanted.settings,
                    wanted.host_copy});
  collect(kPatienceMs);
}

PixelRect Screen::placement(const PixelRect& area) const {
  if (!shown_.frame) return area;
  const vec2 size(shown_.frame->full_size);
  const vec2 room = vec2(area.size) / size;
  const ivec2 fitted(glm::round(size * glm::min(room.x, room.y)));
  return {area.origin + (area.size - fitted) / 2, fitted};
}

void Screen::draw(const PixelRect& area, ivec2 framebuffer_size) const {
  if (shown_.frame) presenter_.draw(placement(area), framebuffer_size);
}

}  // namespace lucida
