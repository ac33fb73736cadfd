#include "app/viewer/diagrams/lab_panels.h"

#include "app/viewer/diagrams/diagrams.h"
#include "app/viewer/diagrams/light2d_editor.h"

namespace lucida {
namespace {

light2d::Draft& draft_of(Params& params) {
  static light2d::Draft draft;
  draft.follow(params);
  return draft;
}

}  // namespace

void draw_lab_panel(std::string_view demo, Params& params) {
  static constexpr std::pair<std::string_view, void (*)(const Params&)> kDiagrams[] = {
      {"vector-add", lab::draw_vector_add},
      {"reduction", lab::draw_reduction},
      {"dot", lab::draw_dot},
      {"memory", lab::draw_memory},
      {"warp", lab::draw_warp},
      {"unroll", lab::draw_unroll},
      {"bitmap", lab::draw_bitmap_tile},
      {"spheres", lab::draw_spheres},
      {"recursion", lab::draw_recursion},
      {"light2d", lab::draw_ray_tree}};
  ImGui::PushID(demo.data(), demo.data() + demo.size());
  if (demo == "light2d") light2d::draw_editor(draft_of(params), params);
  for (const auto& [name, draw] : kDiagrams) {
    if (name != demo) continue;
    ImGui::SeparatorText("What the threads do");
    draw(params);
  }
  ImGui::PopID();
}

void edit_lab_picture(std::string_view demo, Params& params, ImVec2 picture_min, ImVec2 picture_max) {
  if (demo == "light2d") light2d::edit_on_picture(draft_of(params), params, picture_min, picture_max);
}

}  // namespace lucida
