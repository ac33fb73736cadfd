#include "app/viewer/editor/lens_rows.h"

#include "app/render/settings.h"
#include "app/viewer/editor/context.h"
#include "app/viewer/editor/field_row.h"
#include "app/viewer/widgets/number_fields.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::viewer::edit {
namespace {

using LensSettings = render::Settings::Camera;

/// The end of the slider, which stands for a pinhole.
constexpr double kPinholeStop = 45;

/// Gives a parameter a value, without making it the user's if the scene gives the same.
void set_or_reset(Params& params, Param param, double value) {
  params.reset(param);
  if (params.value(param) != ParamValue(value)) set_clamped(params, param, value);
}

LensSettings unedited_lens(Params params) {
  params.clear(Params::kUser);
  return params.get<LensSettings>();
}

void set_focal_length(Params& params, double millimetres) {
  const LensSettings lens = params.get<LensSettings>();
  if (lens.aperture > 0 && lens.f_stop == 0)
    set_clamped(params, &LensSettings::f_stop, render::f_stop_of(lens));
  set_clamped(params, &LensSettings::focal_length, millimetres);
}

void set_f_stop(Params& params, double stop) {
  set_or_reset(params, &LensSettings::f_stop, stop);
  if (stop == 0) set_or_reset(params, &LensSettings::aperture, 0);
}

std::string lens_help(Param param, double value) {
  return formatted("{}\n{} {}", param->help.substr(0, param->help.find(" Unless")), param->flag,
                   plain_number(value, 4));
}

/// A line of buttons under a value. Returns the one that was pressed.
std::optional<double> usual_values(std::initializer_list<double> values, double current) {
  form_label("", "");
  std::optional<double> pressed;
  ButtonRow row(values.size());
  for (const double value : values) {
    if (row.button(value > 0 ? plain_number(value, 3).c_str() : "Off", value == current, "")) pressed = value;
  }
  return pressed;
}

/// A drag lands on round numbers; a typed one stays as it is.
double snapped(double value, double step) {
  return ImGui::IsMouseDown(ImGuiMouseButton_Left) ? std::round(value / step) / (1 / step) : value;
}

}  // namespace

void draw_focal_length(Params& params) {
  const Param param = &LensSettings::focal_length;
  const double now = render::focal_length_of(params.get<LensSettings>());
  const std::string help = lens_help(param, now);
  ImGui::PushID("focal length");
  form_label(param->label, help);
  if (double value = now;
      open_slider("##value", value, 10, 400, plain_number(now, 3) + " mm", true) && value > 0)
    set_focal_length(params, snapped(value, 1));
  tooltip(help);
  ImGui::TableNextColumn();
  if (now != render::focal_length_of(unedited_lens(params)) && reset_button()) {
    params.reset(param);
    params.reset(&LensSettings::fov);
  }
  if (const auto picked = usual_values({24, 35, 50, 85, 135}, now)) set_focal_length(params, *picked);
  ImGui::PopID();
}

void draw_f_stop(Params& params) {
  const Param param = &LensSettings::f_stop;
  const LensSettings lens = params.get<LensSettings>();
  const double now = render::f_stop_of(lens);
  const std::string help = lens_help(param, now);
  ImGui::PushID("f-stop");
  form_label(param->label, help);
  if (double value = now > 0 ? now : kPinholeStop; open_slider(
          "##value", value, 0.5, kPinholeStop, now > 0 ? "f/" + plain_number(now, 2) : "All sharp", true))
    set_f_stop(params, value == kPinholeStop || !(value > 0) ? 0 : snapped(value, value < 10 ? 0.1 : 1));
  tooltip(help);
  ImGui::TableNextColumn();
  const LensSettings unedited = unedited_lens(params);
  if ((lens.f_stop != unedited.f_stop || lens.aperture != unedited.aperture) && reset_button()) {
    params.reset(param);
    params.reset(&LensSettings::aperture);
  }
  if (const auto picked = usual_values({1.4, 2.8, 5.6, 11, 0}, now)) set_f_stop(params, *picked);
  ImGui::PopID();
}

void draw_plain_lens(Params& params, double step) {
  const kernels::Camera camera = render::camera_from(params);
  const auto row = [&params](Param param, Param rival, float value, double drag) {
    ParamSpec spec = *param;
    spec.logarithmic = false;
    const ParamValue shown = shortest_decimal(value);
    if (const std::optional<ParamValue> edited = field_row(spec, shown, shown, drag)) {
      params.set_value(param, clamped(spec, *edited));
      set_or_reset(params, rival, 0);
    }
  };
  row(&LensSettings::fov, &LensSettings::focal_length, camera.fov, 0);
  row(&LensSettings::aperture, &LensSettings::f_stop, camera.aperture, step);
}

}  // namespace lucida::viewer::edit
