#include "app/viewer/editor/texture_slots.h"

#include "app/io/image/image_io.h"
#include "app/scene/material_edits.h"
#include "app/viewer/editor/picture_tile.h"
#include "kernels/core/format.h"

namespace lucida::viewer::edit {
namespace {

TileContent slot_content(const scene::Scene& scene, const scene::MaterialForm& form, kernels::Map slot) {
  if (!form.has_map(slot)) return {};
  if (!form.texturing.pictures[slot].empty()) return {form.texturing.pictures[slot]};
  if ((form.texturing.slots >> slot & 1U) != 0) {
    return {.key = form.preset, .source = [pattern = form.texturing.pattern, slot](ivec2 /*size*/) {
              return paint_pattern(pattern, 256).of(slot);
            }};
  }
  const std::shared_ptr<const TextureImage> image =
      scene.images.share({scene.textures[{form.maps[slot]}].image});
  return {.key = std::to_string(reinterpret_cast<std::uintptr_t>(image.get())),
          .source = [image](ivec2 /*size*/) { return io::to_eight_bits(*image); }};
}

void draw_slot(EditorContext& context, const std::function<scene::NodeList()>& nodes,
               const scene::MaterialForm& form, kernels::Map slot, float side) {
  const scene::SlotName& name = scene::slot_names()[slot];
  const std::string& path = form.texturing.pictures[slot];
  const bool filled = (form.filled_maps >> slot & 1U) != 0;
  const auto put = [&](const scene::NodeList& targets) {
    return [&context, slot, targets](const std::string& picture) {
      put_picture(context.scene(), targets, slot, picture);
    };
  };
  ImGui::PushID(name.key);
  const bool clicked = picture_tile(context, name.label, side, slot_content(context.scene(), form, slot));
  if (const std::optional<std::string> dropped = dropped_on_tile(context))
    context.pictures.read(*dropped, put(nodes()));
  const std::string holds = !filled               ? ""
                            : !form.has_map(slot) ? "Switched off. "
                            : path.empty()        ? ""
                                                  : path + "\n";
  tooltip(holds + "Drop a picture here, or click.");
  if (clicked) filled ? ImGui::OpenPopup("slot") : context.pictures.browse(put(nodes()));
  if (ImGui::BeginPopup("slot")) {
    if (ImGui::MenuItem("Choose a picture...")) context.pictures.browse(put(nodes()));
    if (ImGui::MenuItem("Use it", nullptr, form.has_map(slot)))
      switch_texture(context.scene(), nodes(), slot, !form.has_map(slot));
    if (ImGui::MenuItem("Remove the picture", nullptr, false, !path.empty()))
      remove_picture(context.scene(), nodes(), slot);
    ImGui::EndPopup();
  }
  ImGui::PopID();
}

}  // namespace

void draw_texture_slots(EditorContext& context, const std::function<scene::NodeList()>& nodes,
                        Id<scene::NamedMaterial> shown) {
  using enum kernels::Map;
  const scene::MaterialForm form =
      scene::material_form(file_material(context.scene(), shown), material_changes(context.scene(), shown));
  const std::vector usual = {kBaseColorMap, kRoughnessMap, kMetallicMap, kNormalMap, kOpacityMap};
  std::vector<kernels::Map> others;
  u64 in_use = 0;
  for (u32 index = 0; index < kMapCount; ++index) {
    const auto slot = static_cast<kernels::Map>(index);
    if (std::ranges::count(usual, slot) > 0) continue;
    others.push_back(slot);
    in_use += form.has_map(slot) ? 1 : 0;
  }
  const auto draw_grid = [&](const std::vector<kernels::Map>& slots, std::size_t columns) {
    for (std::size_t i = 0; i < slots.size(); ++i)
      draw_slot(context, nodes, form, slots[i], grid_cell(i, columns));
  };
  draw_grid(usual, usual.size());
  const std::string more = in_use > 0 ? formatted("More slots ({} in use)", in_use) : "More slots";
  if (ImGui::TreeNodeEx("more slots", ImGuiTreeNodeFlags_NoTreePushOnOpen, "%s", more.c_str()))
    draw_grid(others, 4);
  for (const std::string& path : form.texturing.pictures) draw_picture_problem(context.scene(), path);
}

}  // namespace lucida::viewer::edit
