#include "app/viewer/diagrams/lab_panels.h"

#include "app/viewer/diagrams/diagrams.h"
#include "app/viewer/diagrams/light2d_editor.h"

namespace lucida::viewer {
namespace {

lab::light2d::Draft& draft_of(Params& params) {
  static lab::light2d::Draft draft;
  draft.follow(params);
  return draft;
}

}  // namespace

void draw_lab_panel(std::string_view demo, Params& params) {
  static constexpr std::pair<std::string_view, void (*)(const Params&)> kDiagrams[] = {
      {"vector-add", diagrams::draw_vector_add},
      {"reduction", diagrams::draw_reduction},
      {"dot", diagrams::draw_dot},
      {"memory", diagrams::draw_memory},
      {"warp", diagrams::draw_warp},
      {"unroll", diagrams::draw_unroll},
      {"bitmap", diagrams::draw_bitmap_tile},
      {"spheres", diagrams::draw_spheres},
      {"recursion", diagrams::draw_recursion},
      {"light2d", diagrams::draw_ray_tree}};
  ImGui::PushID(demo.data(), demo.data() + demo.size());
  if (demo == "light2d") shape_editor::draw_editor(draft_of(params), params);
  for (const auto& [name, draw] : kDiagrams) {
    if (name != demo) continue;
    ImGui::SeparatorText("What the threads do");
    draw(params);
  }
  ImGui::PopID();
}

void edit_lab_picture(std::string_view demo, Params& params, ImVec2 picture_min, ImVec2 picture_max) {
  if (demo == "light2d") shape_editor::edit_on_picture(draft_of(params), params, picture_min, picture_max);
}

}  // namespace lucida::viewer
