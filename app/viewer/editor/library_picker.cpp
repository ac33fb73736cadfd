#include "app/viewer/editor/library_picker.h"

#include <imgui_internal.h>

#include "app/io/builtin/parts.h"
#include "app/scene/material_edits.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer::edit {
namespace {

constexpr Id<scene::NamedMaterial> kSampleMaterial{0};
constexpr Id<scene::Node> kSampleBall{0};
constexpr Id<scene::Node> kSampleStone{1};

/// Every sample is an edit of this, so the renderer keeps its trees from one to the next.
const scene::Scene& sample_stage() {
  static const scene::Scene stage = [] {
    scene::Scene scene;
    scene.materials.add({.material = {.base_color = {0.1F, 0.26F, 0.5F}}, .origin = kSampleMaterial});
    scene.nodes.add({.content = scene::SphereInstance{.material = kSampleMaterial}});
    constexpr std::array<vec2, 7> kBrilliant = {
        {{0, -0.65}, {0.62, -0.13}, {1.1, 0.3}, {1.1, 0.34}, {0.9, 0.53}, {0.6, 0.66}, {0, 0.66}}};
    scene.nodes.add({.local = glm::dmat4x3(scene::rotation_matrix({14, 0, -12})),
                     .content = scene::MeshInstance{scene.meshes.add(io::builtin::lathe(kBrilliant, 10)),
                                                    kSampleMaterial}});

    Image8 chequer({2, 2}, {188, 188, 192, 255});
    chequer.at(0, 0) = chequer.at(1, 1) = {150, 150, 155, 255};
    kernels::Material floor{.base_color = vec3(1)};
    floor.set_map(
        kernels::kBaseColorMap,
        scene.textures.add({.image = scene.images.add(chequer).index, .srgb = true, .nearest = true}).index);
    scene.nodes.add({.local = glm::dmat4x3(io::builtin::placed({0, -1, 0}, vec3(20))),
                     .content = scene::MeshInstance{scene.meshes.add(io::builtin::square(24)),
                                                    scene.materials.add({.material = floor})}});
    scene.file_materials = scene.materials;
    return scene;
  }();
  return stage;
}

const scene::MaterialPreset* draw_shelves(Thumbnails& thumbnails, const scene::MaterialPreset* chosen) {
  const scene::MaterialPreset* picked = nullptr;
  std::string_view shelf;
  std::size_t place = 0;
  for (const scene::MaterialPreset& preset : scene::material_library()) {
    if (std::exchange(shelf, preset.shelf) != preset.shelf) {
      ImGui::SeparatorText(std::string(shelf).c_str());
      place = 0;
    }
    const float side = grid_cell(place++, 4);
    const auto source = [&preset](ivec2 /*size*/) { return sample_shot(preset); };
    if (thumbnails.button(preset_title(preset), preset.name, source, {side, side}, &preset == chosen))
      picked = &preset;
    if (&preset == chosen && ImGui::IsWindowAppearing()) ImGui::SetScrollHereY();
  }
  return picked;
}

}  // namespace

ThumbnailShot sample_shot(const scene::MaterialPreset& preset) {
  scene::Scene scene = sample_stage();
  scene.nodes.edit(preset.shelf == "Gems" ? kSampleBall : kSampleStone).hidden = true;
  // A pattern is shown from near by, since its threads would be lost among so few pixels.
  const double closeness = std::min(1.0, 0.7 * preset.tile);
  set_material_changes(scene, kSampleMaterial,
                       {{"preset", preset.name}, {"object_size", 2.0}, {"tiling", closeness}});
  scene::MaterialChanges coarse = *scene.materials[kSampleMaterial].changes;
  coarse.texturing.pattern_pixels = 384;
  scene.materials.edit(kSampleMaterial).changes =
      std::make_shared<const scene::MaterialChanges>(std::move(coarse));
  return {scene,
          {.render = {.spp = 24,
                      .denoise = render::Denoise::kFast,
                      .guiding = false,
                      .caustics = kernels::Caustics::kOff},
           .camera = {.eye = {0, 2.6, 5}, .fov = 24},
           .env = {.source = "studio"}}};
}

std::string preset_title(const scene::MaterialPreset& preset) {
  return static_cast<char>(std::toupper(preset.name.front())) + preset.name.substr(1);
}

const scene::MaterialPreset* pick_from_library(Thumbnails& thumbnails, std::string_view current,
                                               const scene::MaterialPreset* chosen) {
  if (ImGui::Button((std::string(current) + "...###library").c_str(), {ImGui::CalcItemWidth(), 0}))
    ImGui::OpenPopup("shelves");
  const ImGuiWindow& panel = *ImGui::GetCurrentWindow()->RootWindow;
  ImGui::SetNextWindowPos(panel.Pos);
  ImGui::SetNextWindowSize(panel.Size);
  if (!ImGui::BeginPopup("shelves", ImGuiWindowFlags_NoMove)) return nullptr;
  if (accent_button("Done")) ImGui::CloseCurrentPopup();
  ImGui::SameLine();
  dim_paragraph("Click a material to try it on the selection.");
  const scene::MaterialPreset* picked = nullptr;
  if (ImGui::BeginChild("samples", {0, 0}, 0, ImGuiWindowFlags_AlwaysVerticalScrollbar))
    picked = draw_shelves(thumbnails, chosen);
  ImGui::EndChild();
  ImGui::EndPopup();
  return picked;
}

}  // namespace lucida::viewer::edit
