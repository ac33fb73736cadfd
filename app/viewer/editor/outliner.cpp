#include "app/viewer/editor/outliner.h"

#include <algorithm>
#include <utility>

#include <imgui.h>

#include "app/viewer/editor/glyphs.h"
#include "app/viewer/editor/painter.h"
#include "app/viewer/editor/scene_commands.h"
#include "app/viewer/widgets/fonts.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer::edit {
namespace {

/// Its payload is the selection.
constexpr const char* kDraggedNodes = "nodes";
/// In font heights.
constexpr float kEyeWidth = 1.7F;
constexpr float kArrowWidth = 1.1F;

float row_height() { return std::round(em(1.45F)); }

/// Cut off at `right`. Returns where it ends.
float draw_clipped(std::string_view words, ImVec2 at, float right, ImU32 color) {
  if (words.empty() || at.x >= right) return at.x;
  want_glyphs(words);
  const ImVec4 clip(at.x, at.y, right, at.y + ImGui::GetFrameHeight());
  const char* end = words.data() + words.size();
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, at, color, words.data(), end, 0, &clip);
  return at.x + ImGui::CalcTextSize(words.data(), end).x;
}

Glyph glyph_of(const scene::PosedScene& posed, Id<scene::Node> id) {
  const scene::Node& node = posed.scene().nodes[id];
  if (const auto* light = std::get_if<scene::Light>(&node.content)) return light_glyph(light->kind);
  if (std::holds_alternative<scene::MeshInstance>(node.content))
    return node.part ? Glyph::kPart : Glyph::kMesh;
  if (std::holds_alternative<scene::SphereInstance>(node.content)) return Glyph::kSphere;
  if (std::holds_alternative<scene::CameraInstance>(node.content)) return Glyph::kCamera;
  if (std::holds_alternative<scene::Label>(node.content)) return Glyph::kLabel;
  if (is_model_root(posed.scene(), id)) return Glyph::kModel;
  const scene::NodeSpan children = posed.children(id);
  return !children.empty() && posed.scene().nodes[children[0]].part ? Glyph::kMesh : Glyph::kGroup;
}

/// What follows a node's name, in dim letters.
std::string_view remark_on(const scene::Scene& scene, const scene::Node& node) {
  const Id<scene::NamedMaterial> material = material_of(node);
  if (!material) return "";
  const std::string_view name = scene.materials[material].name;
  return name == node.name ? "" : name.substr(0, name.find('\n'));
}

/// For the last item. True once the selection has been dropped on it.
bool takes_drop(const EditorContext& context, Id<scene::Node> parent) {
  if (!ImGui::BeginDragDropTarget()) return false;
  const bool dropped = can_reparent(context.posed(), context.selection.nodes(), parent) &&
                       ImGui::AcceptDragDropPayload(kDraggedNodes) != nullptr;
  ImGui::EndDragDropTarget();
  return dropped;
}

void scroll_under_a_drag() {
  if (ImGui::GetDragDropPayload() == nullptr ||
      !ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem))
    return;
  const float y = ImGui::GetMousePos().y - ImGui::GetWindowPos().y;
  const float step = 12 * row_height() * std::min(ImGui::GetIO().DeltaTime, 0.1F);
  if (y < row_height() / 2) ImGui::SetScrollY(std::max(ImGui::GetScrollY() - step, 0.0F));
  if (y > ImGui::GetWindowHeight() - row_height() / 2) ImGui::SetScrollY(ImGui::GetScrollY() + step);
}

}  // namespace

void Outliner::select_row(Selection& selection, std::size_t index) {
  const ImGuiIO& io = ImGui::GetIO();
  const Id<scene::Node> node = rows_.rows()[index].node;
  if (const std::optional<std::size_t> from = io.KeyShift ? rows_.find(anchor_) : std::nullopt) {
    scene::NodeList nodes =
        io.KeyCtrl ? scene::NodeList(selection.nodes().begin(), selection.nodes().end()) : scene::NodeList();
    for (std::size_t i = *from; i != index; i < index ? ++i : --i) nodes.push_back(rows_.rows()[i].node);
    nodes.push_back(node);
    selection.set(std::move(nodes));
  } else {
    io.KeyCtrl ? selection.toggle(node) : selection.select(node);
    anchor_ = node;
  }
  selection_version_ = selection.version();
}

void Outliner::take_pointer(EditorContext& context, std::size_t index, bool clicked, Requests& requests) {
  const Id<scene::Node> node = rows_.rows()[index].node;
  Selection& selection = context.selection;
  const ImGuiIO& io = ImGui::GetIO();
  if (clicked) select_row(selection, index);
  if (clicked && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && !io.KeyCtrl && !io.KeyShift)
    context.renaming = node;
  if (ImGui::IsItemHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) {
    if (!selection.contains(node)) select_row(selection, index);
    requests.menu = true;
  }
  if (ImGui::BeginDragDropSource(ImGuiDragDropFlags_SourceNoHoldToOpenOthers)) {
    if (!selection.contains(node)) select_row(selection, index);
    ImGui::SetDragDropPayload(kDraggedNodes, nullptr, 0);
    text(selection.size() == 1 ? std::string(display_name(context.node(node)))
                               : counted(selection.size(), "node"));
    ImGui::EndDragDropSource();
  }
  if (takes_drop(context, node)) requests.new_parent = node;
}

void Outliner::draw_name_box(EditorContext& context, float width) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.2F), std::floor((row_height() - em(1)) / 2)});
  ImGui::SetNextItemWidth(width);
  if (std::exchange(rename_->starting, false)) ImGui::SetKeyboardFocusHere();
  text_box("##new name", rename_->text, "", ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleVar();
  if (!ImGui::IsItemDeactivated()) return;
  // Escape has put the old name back.
  if (!rename_->text.empty()) rename_node(context.scene(), rename_->node, rename_->text);
  rename_.reset();
}

void Outliner::draw_row(EditorContext& context, std::size_t index, Requests& requests) {
  const auto [id, depth] = rows_.rows()[index];
  const scene::PosedScene& posed = context.posed();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float height = row_height();
  const float middle = corner.y + height / 2;
  const float width = std::max(ImGui::GetContentRegionAvail().x - em(kEyeWidth), 1.0F);
  // A deep skeleton is indented less, so that its names keep their room.
  const float indent = std::min(em(0.9F), 0.45F * width / static_cast<float>(rows_.deepest() + 1));
  float x = corner.x + std::round(indent * static_cast<float>(depth));
  const bool selected = context.selection.contains(id);
  const ImU32 bright = ImGui::GetColorU32(ImGuiCol_Text);
  const ImU32 dim = ImGui::GetColorU32(ImGuiCol_TextDisabled);
  const ImU32 color = faded(selected ? kSelectedColor : bright, posed.visible(id) ? 1 : 0.45F);

  const bool clicked = ImGui::Selectable(
      "##row", selected, ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_AllowOverlap,
      {width, height});
  take_pointer(context, index, clicked, requests);
  if (!posed.children(id).empty()) {
    ImGui::SetCursorScreenPos({x, corner.y});
    if (ImGui::InvisibleButton("arrow", {em(kArrowWidth), height}) && !rows_.filtered())
      rows_.set_expanded(id, !rows_.expanded(id));
    draw_glyph(rows_.expanded(id) ? Glyph::kExpanded : Glyph::kCollapsed, {x + em(0.6F), middle},
               ImGui::IsItemHovered() ? bright : dim);
  }
  x += em(kArrowWidth);
  draw_glyph(glyph_of(posed, id), {x + em(0.55F), middle}, selected ? color : faded(color, 0.65F));
  x += em(1.35F);
  if (rename_ && rename_->node == id) {
    ImGui::SetCursorScreenPos({x - em(0.2F), corner.y});
    draw_name_box(context, std::max(corner.x + width - x, 1.0F));
  } else {
    const float top = std::floor(middle - em(0.5F));
    x = draw_clipped(display_name(context.node(id)), {x, top}, corner.x + width, color) + em(0.7F);
    draw_clipped(remark_on(context.scene(), context.node(id)), {x, top}, corner.x + width, faded(dim, 0.75F));
  }

  const bool hidden = context.node(id).hidden;
  ImGui::SetCursorScreenPos({corner.x + width, corner.y});
  if (ImGui::InvisibleButton("eye", {em(kEyeWidth), height}))
    set_hidden(context.scene(), selected ? context.selection.nodes() : scene::NodeSpan(&id, 1), !hidden);
  draw_glyph(hidden ? Glyph::kEyeShut : Glyph::kEyeOpen, {corner.x + width + em(0.8F), middle},
             ImGui::IsItemHovered() ? bright : faded(dim, hidden || posed.visible(id) ? 1 : 0.45F));
  tooltip(hidden ? "Show (H)" : "Hide (H)");
}

void Outliner::follow(EditorContext& context) {
  const Selection& selection = context.selection;
  if (std::exchange(selection_version_, selection.version()) != selection.version())
    revealed_ = anchor_ = selection.active();
  if (const Id<scene::Node> node = std::exchange(context.renaming, {}); node && selection.contains(node)) {
    rename_ = Rename{node, context.node(node).name};
    revealed_ = node;
  }
  if (rename_ && context.scene().nodes.find(rename_->node) == nullptr) rename_.reset();
  if (context.scene().nodes.find(revealed_) != nullptr) rows_.reveal(context.scene(), revealed_);
  rows_.update(context.posed(), filter_);
  if (rename_ && rename_->starting && !rows_.find(rename_->node)) {
    filter_.clear();
    rows_.update(context.posed(), filter_);
  }
}

void Outliner::scroll_to_revealed() {
  const std::optional<std::size_t> row = revealed_ ? rows_.find(revealed_) : std::nullopt;
  const float top = static_cast<float>(row.value_or(0)) * row_height();
  const float room = ImGui::GetWindowHeight() - row_height();
  if (!row || (top >= ImGui::GetScrollY() && top <= ImGui::GetScrollY() + room + 1)) {
    revealed_ = {};
  } else {
    ImGui::SetScrollY(std::max(top - std::floor(room / 2 / row_height()) * row_height(), 0.0F));
  }
}

void Outliner::draw_rows(EditorContext& context, Requests& requests) {
  scroll_to_revealed();
  scroll_under_a_drag();
  // Rows touch. A tooltip's single line does not mind.
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(rows_.rows().size()), row_height());
  if (const auto typed_in = rename_ ? rows_.find(rename_->node) : std::nullopt)
    clipper.IncludeItemByIndex(static_cast<int>(*typed_in));
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      ImGui::PushID(static_cast<int>(rows_.rows()[row].node.index));
      draw_row(context, row, requests);
      ImGui::PopID();
    }
  }
  // The blank under the rows stands for the top of the scene.
  const float rest = std::max(ImGui::GetWindowHeight() - ImGui::GetCursorPosY(), row_height());
  if (ImGui::InvisibleButton("top", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), rest}))
    context.selection.set({});
  if (takes_drop(context, {})) requests.new_parent = Id<scene::Node>();
  ImGui::PopStyleVar();
}

void Outliner::draw(EditorContext& context, float height) {
  const float top = ImGui::GetCursorPosY();
  if (context.scene().nodes.size() > 8 || !filter_.empty()) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    const std::string hint =
        "Filter " + counted(context.scene().nodes.size(), "node") + " by name or material";
    text_box("##filter", filter_, hint.c_str(), ImGuiInputTextFlags_EscapeClearsAll);
  }
  follow(context);
  if (rows_.rows().empty())
    return dim_paragraph(rows_.filtered() ? "Nothing has such a name."
                                          : "The scene is empty. Drop a model on the window.");

  // Whole rows, so that the list looks finished. Expanding a node must not move what is below the list.
  const float room = std::floor((height - (ImGui::GetCursorPosY() - top)) / row_height());
  const float shown = std::min(static_cast<float>(context.scene().nodes.size() + 1), std::max(room, 3.0F));
  Requests requests;
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ImGui::GetColorU32(ImGuiCol_FrameBg, 0.5F));
  // Known in advance, so that it can scroll to a row that is new in this frame.
  ImGui::SetNextWindowContentSize({0, static_cast<float>(rows_.rows().size() + 1) * row_height()});
  const bool visible = ImGui::BeginChild("outliner", {0, shown * row_height()});
  ImGui::PopStyleColor();
  if (visible) draw_rows(context, requests);
  ImGui::EndChild();

  if (requests.new_parent) reparent(context, context.selection.nodes(), *requests.new_parent);
  if (requests.menu) ImGui::OpenPopup("node menu");
  if (!ImGui::BeginPopup("node menu")) return;
  for (const Command& command : selection_commands(context)) draw_menu_item(command);
  ImGui::EndPopup();
}

}  // namespace lucida::viewer::edit
