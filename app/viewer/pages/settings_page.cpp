#include "app/viewer/pages/settings_page.h"

#include "app/viewer/diagrams/lab_panels.h"
#include "app/viewer/widgets/param_widgets.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida {
namespace {

void draw_group(const char* title, const std::vector<ParamSpec>& specs, std::string_view prefix,
                Params& params) {
  std::vector<const char*> keys;
  for (const ParamSpec& spec : specs) {
    if (spec.key.starts_with(prefix)) keys.push_back(spec.key.c_str());
  }
  if (!keys.empty() && section(title)) draw_params(params, keys);
}

}  // namespace

void draw_settings_page(Session& session, const EngineStatus& status, bool radiance) {
  const DemoInfo& demo = session.demo();
  Params& params = session.params();
  if (demo.create) dim_paragraph(demo.explanation);
  draw_group("Parameters", demo.params, "", params);
  if (!demo.create) return draw_group("Timing", common_params(), "bench.", params);
  draw_lab_panel(demo.name, params);
  if (status.progressive) draw_group("Render", common_params(), "render.", params);
  if (radiance) draw_group("Look", common_params(), "view.", params);
}

}  // namespace lucida
