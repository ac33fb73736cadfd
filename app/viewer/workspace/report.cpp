#include "app/viewer/workspace/report.h"

#include <nlohmann/json.hpp>

#include "app/base/wording.h"

namespace lucida::viewer {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Spread& spread) {
  if (spread.count == 0) return nullptr;
  return {{"count", spread.count}, {"median", spread.median}, {"p95", spread.p95}, {"max", spread.max}};
}

Json attempts_json(const std::vector<Attempt>& attempts) {
  Json list = Json::array();
  for (const Attempt& attempt : attempts) {
    const render::VariantResult& row = attempt.result.row;
    list.push_back({{"file", attempt.program->source.path.string()},
                    {"outcome", outcome_name(attempt.result.outcome)},
                    {"note", row.note},
                    {"median_ms", row.median_ms ? Json(*row.median_ms) : Json()},
                    {"compile_ms", attempt.program->compile_ms},
                    {"latency_ms", attempt.latency_ms}});
  }
  return list;
}

}  // namespace

std::string closing_report(Session& session, const Screen& screen, const Responsiveness& responsiveness,
                           KernelLab& kernels) {
  const EngineStatus status = session.engine().status();
  Json report = {{"demo", demo_name(session.demo())}, {"device", status.device.id()}};
  if (session.loaded()) report["scene"] = session.document().source;
  if (const auto& frame = screen.frame()) {
    report["display_path"] = display_path_name(screen.presenter().path());
    report["width"] = frame->full_size.x;
    report["height"] = frame->full_size.y;
    report["spp"] = frame->samples;
  }
  report["unsaved"] = session.unsaved();
  report["variants"] = status.fresh_results;
  report["error"] = status.error.empty() ? session.problem() : status.error;
  report["latency_ms"] = json_of(responsiveness.latency_ms());
  report["pose_ms"] = json_of(responsiveness.pose_ms());
  report["moving"] = {{"seconds", responsiveness.moving_seconds()},
                      {"frames_per_s", responsiveness.frames_per_second()},
                      {"pictures_per_s", responsiveness.pictures_per_second()},
                      {"frame_ms", json_of(responsiveness.frame_ms())},
                      {"divider", json_of(responsiveness.divider())}};
  report["while_rendering"] = {{"frames_per_s", responsiveness.loaded_frames_per_second()},
                               {"frame_ms", json_of(responsiveness.loaded_frame_ms())}};
  report["attempts"] = attempts_json(kernels.race().attempts());
  Json& changed = report["params"] = Json::object();
  for (const Param param : lab::all_params()) {
    if (session.params().is_set(param)) changed[param->key] = to_text(session.params().value(param));
  }
  return with_escaped_controls(report.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace lucida::viewer
