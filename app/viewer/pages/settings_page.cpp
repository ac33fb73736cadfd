#include "app/viewer/pages/settings_page.h"

#include "app/viewer/diagrams/lab_panels.h"
#include "app/viewer/widgets/param_widgets.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer {
namespace {

void draw_group(const char* title, const std::vector<Param>& list, Params& params) {
  if (!list.empty() && section(title)) draw_params(params, list);
}

/// Those of the group that apply to the lab too.
template <class Group>
std::vector<Param> common_of() {
  std::vector<Param> list = params_of<Group>();
  std::erase_if(list, [](Param param) { return std::ranges::count(lab::common_params(), param) == 0; });
  return list;
}

}  // namespace

void draw_settings_page(Session& session, const EngineStatus& status, bool radiance,
                        const std::function<void()>& draw_picture_controls) {
  const lab::DemoInfo& demo = *session.demo();
  Params& params = session.params();
  if (demo.create) dim_paragraph(demo.explanation);
  demo.name == lab::kPictureDemo ? draw_picture_controls() : draw_group("Parameters", demo.params, params);
  if (!demo.create) return draw_group("Timing", params_of<lab::BenchSettings>(), params);
  draw_lab_panel(demo.name, params);
  if (status.progressive) draw_group("Render", common_of<render::Settings::Render>(), params);
  if (radiance) draw_group("Look", common_of<render::Settings::View>(), params);
  if (demo.name == lab::kPictureDemo) draw_group("Safety", {&lab::BenchSettings::time_limit}, params);
}

}  // namespace lucida::viewer
