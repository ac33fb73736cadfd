#include "app/viewer/editor/picture_tile.h"

#include <imgui_internal.h>

#include "app/io/image/image_io.h"
#include "app/viewer/widgets/gui.h"
#include "kernels/core/format.h"

namespace lucida::viewer::edit {

bool picture_tile(EditorContext& context, std::string_view caption, float side, const TileContent& content) {
  std::string key = content.key;
  ThumbnailSource source = content.source;
  if (const std::shared_ptr<const TextureImage> image = find_picture(context.scene(), content.path)) {
    key = formatted("{} {}", content.path, reinterpret_cast<std::uintptr_t>(image.get()));
    source = [image](ivec2 /*size*/) { return io::to_eight_bits(*image); };
  }
  const bool clicked = context.thumbnails.button(caption, key, source, {side, side});

  if (!source) {
    const ImVec2 corner = ImGui::GetItemRectMin();
    const char* sign = content.path.empty() ? "+" : "?";
    const ImVec2 size = ImGui::CalcTextSize(sign);
    ImGui::GetWindowDrawList()->AddText(
        {corner.x + (side - size.x) / 2, corner.y + (side - size.y) / 2},
        content.path.empty() ? ImGui::GetColorU32(ImGuiCol_TextDisabled) : ImGui::GetColorU32(kBadColor),
        sign);
  }
  return clicked;
}

std::optional<std::string> dropped_on_tile(EditorContext& context) {
  ImRect area(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  area.ClipWithFull(ImGui::GetCurrentWindow()->ClipRect);
  const std::optional<DroppedPicture> dropped = context.pictures.take_drop({area.Min, area.Max});
  return dropped ? std::optional(dropped->path) : std::nullopt;
}

void draw_picture_problem(const scene::Scene& scene, const std::string& path) {
  if (const std::string problem = picture_problem(scene, path); !problem.empty())
    paragraph(problem, kBadColor);
}

}  // namespace lucida::viewer::edit
