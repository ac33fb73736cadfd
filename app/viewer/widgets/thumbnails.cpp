#include "app/viewer/widgets/thumbnails.h"

#include <utility>

#include "app/viewer/widgets/gui.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer {
namespace {

/// Centred, and in smaller letters if it is too wide.
void draw_caption(std::string_view caption, ImVec2 corner, ImVec2 room, ImU32 color) {
  const char* end = caption.data() + caption.size();
  const auto extent = [&](float height) {
    return ImGui::GetFont()->CalcTextSizeA(height, FLT_MAX, 0, caption.data(), end);
  };
  float height = std::round(em(0.9F));
  while (height > em(0.7F) && extent(height).x > room.x) --height;
  const ImVec4 clip(corner.x, corner.y, corner.x + room.x, corner.y + room.y);
  const ImVec2 at(corner.x + std::max(room.x - extent(height).x, 0.0F) / 2, corner.y + (room.y - height) / 2);
  ImGui::GetWindowDrawList()->AddText(nullptr, height, at, color, caption.data(), end, 0, &clip);
}

}  // namespace

void Thumbnails::take_picture() {
  const std::optional<Image8> picture = maker_.take();
  if (!picture) return;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontAtlasRectId& rect = entries_[making_].rect;
  if (rect != ImFontAtlasRectId_Invalid)
    atlas.RemoveCustomRect(std::exchange(rect, ImFontAtlasRectId_Invalid));
  ImFontAtlasRect place;
  if (!picture->pixels.empty()) rect = atlas.AddCustomRect(picture->size.x, picture->size.y, &place);
  if (rect == ImFontAtlasRectId_Invalid) return;
  atlas.TexPixelsUseColors = true;
  for (int y = 0; y < place.h; ++y)
    std::memcpy(atlas.TexData->GetPixelsAt(place.x, place.y + y), &picture->at(0, y),
                place.w * sizeof(Rgba8));
}

bool Thumbnails::button(std::string_view caption, std::string_view key, const ThumbnailSource& source,
                        ImVec2 size, bool chosen) {
  take_picture();
  size = {std::max(std::floor(size.x), 1.0F), std::max(std::floor(size.y), 1.0F)};
  const ImVec2 corner(std::floor(ImGui::GetCursorScreenPos().x), std::floor(ImGui::GetCursorScreenPos().y));
  const ImVec2 end(corner.x + size.x, corner.y + size.y);
  const float caption_height = caption.empty() ? 0 : std::round(em(1.2F));
  ImGui::PushID(caption.data(), caption.data() + caption.size());
  const bool pressed = ImGui::InvisibleButton("thumbnail", {size.x, size.y + caption_height});
  ImGui::PopID();
  if (!ImGui::IsItemVisible()) return pressed;

  Entry& entry = entries_[ImGui::GetItemID()];
  const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
  const ivec2 pixels(size.x * scale.x, size.y * scale.y);
  if (source && !maker_.busy() && (entry.key != key || entry.size != pixels)) {
    entry.key = key;
    entry.size = pixels;
    making_ = ImGui::GetItemID();
    maker_.start(source, pixels);
  }

  ImDrawList* canvas = ImGui::GetWindowDrawList();
  const float rounding = ImGui::GetStyle().FrameRounding;
  canvas->AddRectFilled(corner, end, ImGui::GetColorU32(ImGuiCol_ButtonHovered), rounding);
  const ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  if (ImFontAtlasRect place; source && atlas.GetCustomRect(entry.rect, &place))
    canvas->AddImageRounded(atlas.TexRef, corner, end, place.uv0, place.uv1, IM_COL32_WHITE, rounding);
  const ImU32 color = chosen ? ImGui::GetColorU32(kAccentColor) : ImGui::GetColorU32(ImGuiCol_Text);
  if (chosen || ImGui::IsItemHovered()) canvas->AddRect(corner, end, color, rounding, 0, em(0.12F));
  if (!caption.empty()) draw_caption(caption, {corner.x, end.y}, {size.x, caption_height}, color);
  return pressed;
}

float grid_cell(std::size_t index, std::size_t columns) {
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  // At the start of a line, where every cell measures the same width.
  const float width = (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(columns) - gap;
  if (index % columns != 0) ImGui::SameLine(0, gap);
  return std::floor(width);
}

}  // namespace lucida::viewer
