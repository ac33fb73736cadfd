#include "app/viewer/workspace/screen.h"

#include "app/lab/all_params.h"
#include "app/render/develop.h"

namespace lucida::viewer {
namespace {

/// Long enough for a GPU's resolve to make this frame, short enough never to cost one.
constexpr double kPatienceMs = 4;

}  // namespace

void Screen::collect(double patience_ms) {
  if (!presenter_.finish(patience_ms)) return;
  shown_ = started_;
  failure_.clear();
}

void Screen::update(const std::shared_ptr<const Frame>& newest, const Params& params, u64 edit) {
  try {
    present(newest, params, edit);
  } catch (const std::exception& error) {
    failure_ = error.what();
  }
}

void Screen::present(const std::shared_ptr<const Frame>& newest, const Params& params, u64 edit) {
  collect(0);
  if (!newest) shown_ = {};
  if (presenter_.busy()) return;
  if (!newest) {
    started_ = shown_ = {};
    failure_.clear();
    return;
  }
  const Request wanted{newest,
                       display_settings(params.get<render::Settings::View>(), newest->picture(),
                                        kernels::Backdrop::kCheckerboard),
                       params[&lab::WindowSettings::host_copy], edit};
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

PixelRect fitted(ivec2 shape, const PixelRect& area) {
  const vec2 room = vec2(area.size) / vec2(shape);
  const ivec2 size = glm::max(ivec2(glm::round(vec2(shape) * glm::min(room.x, room.y))), 1);
  return {area.origin + (area.size - size) / 2, size};
}

PixelRect Screen::placement(const PixelRect& area) const {
  return shown_.frame ? fitted(shown_.frame->full_size, area) : area;
}

void Screen::draw(const PixelRect& area, ivec2 framebuffer_size) const {
  if (shown_.frame) presenter_.draw(placement(area), framebuffer_size);
}

}  // namespace lucida::viewer
