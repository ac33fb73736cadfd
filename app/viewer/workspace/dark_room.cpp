#include "app/viewer/workspace/dark_room.h"

#include "app/base/futures.h"
#include "kernels/post/metering.h"

namespace lucida::viewer {
namespace {

/// Metering allocates on the device, which would show as a hitch in a flight.
constexpr double kRestMs = 400;
/// Below middle grey.
constexpr float kDarkStops = 3.5F;

float stops_wanted(const Frame& frame) {
  frame.device().activate();
  if (const auto stops =
          kernels::metered_stops(frame.device(), frame.pixels(), frame.size, frame.transparent))
    return *stops;
  const std::size_t middle = static_cast<std::size_t>(frame.size.y / 2) * frame.size.x + frame.size.x / 2;
  const bool covered =
      download(frame.device(), View<const vec4>{frame.pixels().data + middle, 1})[0].w > 0.99F;
  return covered ? kInfinity : 0;
}

bool has_gone_inside(const Session& session) {
  const Params& params = session.document().params;
  if (!session.loaded() || session.demo() != nullptr || !params.is_set(&render::Settings::Camera::eye))
    return false;
  const Bounds bounds = session.posed().bounds();
  const vec3 eye = session.camera().eye;
  return !bounds.empty() && clamp(eye, bounds.lo, bounds.hi) == eye;
}

}  // namespace

void DarkRoom::take_reading(Params& params, Notices& notices) {
  using View = render::Settings::View;
  const float stops = reading_.get();
  if (read_edit_ != edit_) return;
  unlit_ = stops == kInfinity;
  const bool chosen = params.is_set(&View::exposure) || params.is_set(&View::auto_exposure);
  if (unlit_ || stops < kDarkStops || chosen || params[&View::auto_exposure]) return;
  params.set(&View::auto_exposure, true, Params::kFile);
  adapted_ = true;
  notices.announce("It is dark in here, so the exposure has adapted.");
}

void DarkRoom::update(Session& session, const Screen& screen, Editor* editor, Notices& notices,
                      const Region& area) {
  Params& params = session.params();
  if (std::exchange(generation_, session.generation()) != session.generation())
    adapted_ = unlit_ = dismissed_ = false;
  const std::shared_ptr<const Frame>& frame = screen.frame();
  if (frame && std::exchange(edit_, frame->edit) != frame->edit) {
    at_rest_ = {};
    due_ = true;
  }
  try {
    if (reading_.valid() && is_ready(reading_)) take_reading(params, notices);
  } catch (const Error& error) {
    session.report(error.what());
  }
  if (due_ && !reading_.valid() && at_rest_.ms() > kRestMs) {
    due_ = false;
    if (frame && frame->radiance && has_gone_inside(session)) {
      read_edit_ = edit_;
      reading_ = std::async(std::launch::async, [frame] { return stops_wanted(*frame); });
    } else {
      if (std::exchange(adapted_, false))
        params.set(&render::Settings::View::auto_exposure, false, Params::kFile);
      unlit_ = dismissed_ = false;
    }
  }

  if (!unlit_ || dismissed_ || editor == nullptr) return;
  begin_card("dark room", area, 0.5F, em(21));
  paragraph("No light gets in here.");
  if (accent_button("Add a light")) {
    editor->add_lamp();
    unlit_ = false;
  }
  ImGui::SameLine();
  dismissed_ = ImGui::Button("Leave it dark");
  ImGui::End();
}

}  // namespace lucida::viewer
