#include "app/viewer/editor/toolbar.h"

#include "app/viewer/editor/light_commands.h"
#include "app/viewer/editor/model_inspector.h"
#include "app/viewer/editor/scene_commands.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer::edit {
namespace {

/// In font heights.
constexpr float kPlatePadding = 0.25F;
constexpr float kModelPlateWidth = 14.5F;
constexpr float kBesideWidth = 6;

bool plate_button(const char* label, bool chosen, std::string_view help) {
  ImGui::PushStyleColor(ImGuiCol_Button, chosen ? ImGui::GetColorU32(ImGuiCol_SliderGrab) : 0);
  const bool pressed = ImGui::Button(label);
  ImGui::PopStyleColor();
  tooltip(help);
  ImGui::SameLine(0, em(kPlatePadding));
  return pressed;
}

/// A row of buttons on a dark ground. Returns the region that it covers.
Region draw_plate(ImVec2 corner, const std::function<void()>& buttons) {
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  const float pad = em(kPlatePadding);
  canvas->ChannelsSplit(2);
  canvas->ChannelsSetCurrent(1);
  ImGui::SetCursorScreenPos({std::floor(corner.x + pad), std::floor(corner.y + pad)});
  ImGui::BeginGroup();
  buttons();
  ImGui::EndGroup();
  const Region plate{corner, {ImGui::GetItemRectMax().x + pad, ImGui::GetItemRectMax().y + pad}};
  canvas->ChannelsSetCurrent(0);
  canvas->AddRectFilled(plate.min, plate.max, ImGui::GetColorU32(ImGuiCol_PopupBg, 0.9F), em(0.45F));
  canvas->ChannelsMerge();
  return plate;
}

void draw_tool_buttons(EditorContext& context, ToolChoice& tool) {
  const auto button = [&tool](const char* label, Tool choice, const char* help) {
    if (plate_button(label, tool.get() == choice, help)) tool.choose(choice);
  };
  button("Move", Tool::kMove, "Click an object, then drag its handles. Ctrl snaps. (1)");
  button("Rotate", Tool::kRotate, "Click an object, then drag a ring. Ctrl snaps to 15 degrees. (2)");
  button("Scale", Tool::kScale, "Click an object, then drag a square. The middle one keeps its shape. (3)");
  button("Focus", Tool::kFocus, "Click what should be sharp; the rest is blurred as by a real lens. (4)");
  if (plate_button("+ Light", false, "Adds a softbox that suits the view."))
    add_suggested_light(context, scene::Light::Kind::kRectangle);
  button("Highlight", Tool::kHighlight,
         "Click a spot, and the selected light or a new softbox moves so that it shines there. (5)");
}

void draw_model_buttons(EditorContext& context, Id<scene::Model> model) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextDisabled("  Up");
  ImGui::SameLine();
  for (const auto& [label, axis] : kUpAxes) {
    if (plate_button(label, context.scene().models[model].up == axis, kUpAxisHelp))
      turn_up(context, model, axis);
  }
  if (plate_button("Drop to floor", false, kDropHelp)) drop_selection_to_floor(context);
  if (context.scene().models.size() > 1 &&
      plate_button("Put beside", false, "Stands it next to the rest of the scene. (N)"))
    put_selection_beside(context);
}

}  // namespace

bool draw_toolbar(EditorContext& context, ToolChoice& tool) {
  const ImVec2 window = ImGui::GetWindowPos();
  const Region tools =
      draw_plate({window.x + em(0.6F), window.y + em(0.6F)}, [&] { draw_tool_buttons(context, tool); });
  if (const Id<scene::Model> model = current_model(context);
      model && tools.max.x + em(kModelPlateWidth + (context.scene().models.size() > 1 ? kBesideWidth : 0)) <
                   window.x + ImGui::GetWindowWidth()) {
    const Region more =
        draw_plate({tools.max.x + em(0.5F), tools.min.y}, [&] { draw_model_buttons(context, model); });
    return ImGui::IsMouseHoveringRect(tools.min, more.max);
  }
  return ImGui::IsMouseHoveringRect(tools.min, tools.max);
}

}  // namespace lucida::viewer::edit
