#include "app/viewer/editor/outliner.h"

#include <algorithm>
#include <utility>

#include <imgui.h>

#include "app/base/file_bytes.h"
#include "app/viewer/editor/painter.h"
#include "app/viewer/widgets/fonts.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::edit {
namespace {

bool contains(std::string_view name, const std::string& lower_case_words) {
  return lower_case_words.empty() || lower_case(name).find(lower_case_words) != std::string::npos;
}

/// The first line of `words`, cut off at `right`. Returns where it ends.
float draw_clipped(std::string_view words, ImVec2 at, float right, ImU32 color) {
  words = words.substr(0, words.find('\n'));
  if (words.empty() || at.x >= right) return at.x;
  want_glyphs(words);
  const ImVec4 clip(at.x, at.y, right, at.y + ImGui::GetFrameHeight());
  const char* end = words.data() + words.size();
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, at, color, words.data(), end, 0, &clip);
  return at.x + ImGui::CalcTextSize(words.data(), end).x;
}

/// What follows an object's name, in dim letters.
std::string remark_on(const EditedScene& scene, u32 object) {
  if (const u32 parts = scene.catalog().parts(object); parts > 1) return formatted("{} parts", parts);
  const std::string_view material = scene.catalog().materials()[scene.material(object, 0)];
  return material == scene.catalog().objects()[object] ? "" : std::string(material);
}

float row_height() { return std::round(em(1.45F)); }

}  // namespace

void Outliner::filter(const Stage& stage) {
  const std::string words = lower_case(filter_);
  if (filtered_scene_.lock() == stage.scene() && filtered_by_ == words) return;
  filtered_scene_ = stage.scene();
  filtered_by_ = words;
  objects_.clear();
  const Catalog& catalog = stage.edited().catalog();
  for (u32 object = 0; object < catalog.objects().size(); ++object) {
    bool passes = contains(catalog.objects()[object], words);
    for (u32 part = 0; !passes && part < catalog.parts(object); ++part) {
      passes = contains(catalog.materials()[stage.edited().material(object, part)], words);
    }
    if (passes) objects_.push_back(object);
  }
}

void Outliner::draw_row(Stage& stage, const Selection& thing) {
  const EditedScene& scene = stage.edited();
  const bool removed = thing.is_light() && scene.is_removed(thing.index);
  const bool hidden = stage.is_hidden(thing);
  const bool selected = stage.selection().same_thing(thing);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float height = row_height();
  const float width = std::max(ImGui::GetContentRegionAvail().x - em(1.7F), 1.0F);
  const Painter painter(corner);

  if (ImGui::Selectable("##name", selected, ImGuiSelectableFlags_AllowDoubleClick, {width, height}) &&
      !removed) {
    if (!selected) stage.select(shown_ = thing);
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) stage.frame_selection();
  }
  const ImU32 dim = ImGui::GetColorU32(ImGuiCol_TextDisabled);
  const ImU32 color = selected ? kSelectedColor : hidden ? dim : ImGui::GetColorU32(ImGuiCol_Text);
  ImVec2 at(corner.x + em(0.4F), std::floor(corner.y + (height - em(1)) / 2));
  if (thing.is_light()) {
    painter.light_glyph({em(0.85F), height / 2}, stage.lights()[thing.index].kind, color);
    at.x += em(1.3F);
  }
  const std::string name =
      thing.is_light() ? scene.light_name(thing.index) : std::string(scene.catalog().objects()[thing.index]);
  at.x = draw_clipped(name.empty() ? "unnamed" : name, at, corner.x + width, color) + em(0.7F);
  draw_clipped(thing.is_object() ? remark_on(scene, thing.index)
               : removed         ? "removed"
                                 : "",
               at, corner.x + width, faded(dim, 0.75F));

  ImGui::SameLine();
  if (ImGui::InvisibleButton("eye", {em(1.7F), height})) stage.toggle_hidden(thing);
  painter.eye_glyph({width + em(0.8F), height / 2}, !hidden,
                    ImGui::IsItemHovered() ? ImGui::GetColorU32(ImGuiCol_Text) : dim);
  tooltip(removed ? "Bring it back" : hidden ? "Show (H)" : "Hide (H)");
}

void Outliner::draw(Stage& stage, float height) {
  const float top = ImGui::GetCursorPosY();
  const std::string hint = formatted("Filter {} by name or material",
                                     counted(stage.edited().catalog().objects().size(), "object"));
  if (stage.edited().catalog().objects().size() > 8 || !filter_.empty()) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    text_box("##filter", filter_, hint.c_str(), ImGuiInputTextFlags_EscapeClearsAll);
  }
  filter(stage);
  std::vector<u32> lights;
  for (u32 i = 0; i < stage.edited().light_count(); ++i) {
    if (filtered_by_.empty() || contains(stage.edited().light_name(i), filtered_by_)) lights.push_back(i);
  }
  const auto rows = static_cast<int>(lights.size() + objects_.size());
  if (rows == 0) return dim_paragraph("Nothing has such a name.");

  // Whole rows, so that the list looks finished.
  const float room = std::floor((height - (ImGui::GetCursorPosY() - top)) / row_height());
  const float shown_rows = std::min(static_cast<float>(rows), std::max(room, 3.0F));
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ImGui::GetColorU32(ImGuiCol_FrameBg, 0.5F));
  const bool visible = ImGui::BeginChild("outliner", {0, shown_rows * row_height()});
  ImGui::PopStyleColor();
  if (const Selection now = stage.selection();
      visible && !std::exchange(shown_, now).same_thing(now) && now != Selection{}) {
    const std::vector<u32>& list = now.is_light() ? lights : objects_;
    const auto found = std::ranges::lower_bound(list, now.index);
    const auto row = static_cast<float>(found - list.begin() + (now.is_light() ? 0 : std::ssize(lights)));
    ImGui::SetScrollY(std::max(row - std::floor(shown_rows / 2), 0.0F) * row_height());
  }
  ImGuiListClipper clipper;
  clipper.Begin(visible ? rows : 0, row_height());
  // Rows touch. A tooltip's single line does not mind.
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      ImGui::PushID(row);
      draw_row(stage, row < std::ssize(lights)
                          ? Selection{Selection::Kind::kLight, lights[row]}
                          : Selection{Selection::Kind::kObject, objects_[row - lights.size()]});
      ImGui::PopID();
    }
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
}

}  // namespace lucida::edit
