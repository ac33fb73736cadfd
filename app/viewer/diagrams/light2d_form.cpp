#include <algorithm>

#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/viewer/diagrams/light2d_editor.h"
#include "app/viewer/widgets/gui.h"
#include "app/viewer/widgets/number_fields.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::viewer::shape_editor {

using namespace lab::light2d;
using lab::light2d::Form;

namespace {

constexpr ImGuiSliderFlags kClamped = ImGuiSliderFlags_AlwaysClamp;

/// Draws a label, and returns the id of the widget that fills the rest of its line.
std::string field(const char* label) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(label);
  ImGui::SameLine(7 * ImGui::GetFontSize());
  ImGui::SetNextItemWidth(-FLT_MIN);
  return std::string("##") + label;
}

template <class Enum, std::size_t kCount>
void edit_word(const char* label, Enum& value, const std::array<const char*, kCount>& names) {
  int index = static_cast<int>(value);
  if (ImGui::Combo(field(label).c_str(), &index, names.data(), kCount)) value = static_cast<Enum>(index);
}

void drag(const char* label, float* values, int count, Range range) {
  ImGui::DragScalarN(field(label).c_str(), ImGuiDataType_Float, values, count, 0.003F, &range.min, &range.max,
                     "%.3f", kClamped);
}

void slide(const char* label, float& value, Range range, bool logarithmic = false) {
  slider(field(label).c_str(), value, range.min, range.max, plain_number(value, 4), logarithmic);
}

void edit_color(const char* label, vec3& color, Range range) {
  if (ImGui::ColorEdit3(field(label).c_str(), &color.x, ImGuiColorEditFlags_Float)) {
    color = glm::clamp(color, range.min, range.max);
  }
}

void edit_geometry(Shape& shape, bool first) {
  edit_word("Form", shape.form, kFormNames);
  if (!first) edit_word("Join above", shape.join, kJoinNames);
  drag("Position", &shape.position.x, 2, kPositionRange);
  drag("Size", &shape.size.x, shape.form == Form::kCircle ? 1 : 2, kSizeRange);
  slide("Angle", shape.angle, {-180, 180});
  if (shape.form != Form::kPolygon) return;
  slider(field("Sides").c_str(), shape.sides, static_cast<int>(kSidesRange.min),
         static_cast<int>(kSidesRange.max), std::to_string(shape.sides));
}

void edit_material(Material& material) {
  edit_word("Material", material.kind, kKindNames);
  edit_color("Colour", material.color, kColorRange);
  if (material.kind == Kind::kEmitter) {
    slide("Strength", material.strength, kStrengthRange, true);
    slide("Spread", material.spread, kSpreadRange, true);
  } else if (material.kind == Kind::kGlass) {
    slide("Density", material.strength, kStrengthRange, true);
    slide("Index", material.ior, kIorRange);
    slide("Dispersion", material.dispersion, kDispersionRange);
  }
}

void draw_shape_list(Draft& draft) {
  const std::vector<Shape>& shapes = draft.scene().shapes;
  const float rows = std::clamp<float>(shapes.size(), 1, 5.5F) + 0.2F;
  if (!ImGui::BeginListBox("##shapes", {-FLT_MIN, rows * ImGui::GetTextLineHeightWithSpacing()})) return;
  for (int i = 0; i < std::ssize(shapes); ++i) {
    const Shape& shape = shapes[i];
    const char* form = kFormNames[static_cast<int>(shape.form)];
    const std::string name =
        shape.join == Join::kNone
            ? formatted("{} {}##{}", kKindNames[static_cast<int>(shape.material.kind)], form, i)
            : formatted("    {} with {}##{}", kJoinNames[static_cast<int>(shape.join)], form, i);
    if (ImGui::Selectable(name.c_str(), i == draft.selected)) draft.selected = i;
  }
  ImGui::EndListBox();
}

void draw_actions(Draft& draft, Params& params) {
  if (ImGui::Button("Add")) ImGui::OpenPopup("add");
  if (ImGui::BeginPopup("add")) {
    draw_add_menu(draft, params, vec2(0));
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  ImGui::BeginDisabled(draft.selected < 0);
  if (ImGui::Button("Delete")) draft.remove_selected(params);
  ImGui::EndDisabled();
}

class FileRow {
 public:
  void draw(Draft& draft, Params& params) {
    if (ImGui::InputText(field("Scene file").c_str(), &typed_)) {
      replace_ = false;
      news_.clear();
    }
    try {
      if (ImGui::Button(replace_ ? "Replace###save" : "Save###save")) save(draft);
      ImGui::SameLine();
      if (ImGui::Button("Load")) load(draft, params);
    } catch (const Error& error) {
      draft.problem = error.what();
      news_.clear();
    }
    if (!news_.empty()) dim_paragraph(news_);
  }

 private:
  /// Without the spaces and quotes that come along when a path is pasted.
  std::string path() const {
    constexpr const char* kWrapping = " \t\"'";
    const std::size_t first = typed_.find_first_not_of(kWrapping);
    if (first == std::string::npos) throw Error("type the name of a file");
    return typed_.substr(first, typed_.find_last_not_of(kWrapping) + 1 - first);
  }

  void save(Draft& draft) {
    std::error_code unknown;
    replace_ = !replace_ && path() != ours_ && std::filesystem::exists(path(), unknown);
    news_ = "That file exists.";
    if (replace_) return;
    save_scene(draft.scene(), path());
    ours_ = path();
    news_ = "Saved " + std::filesystem::absolute(ours_, unknown).string();
    draft.problem.clear();
  }

  void load(Draft& draft, Params& params) {
    draft.commit(params, load_scene(path()));
    ours_ = path();
    replace_ = false;
    news_.clear();
  }

  std::string typed_ = "light2d.json";
  /// The file last loaded or saved, which may be overwritten without asking.
  std::string ours_;
  std::string news_;
  bool replace_ = false;
};

}  // namespace

void draw_add_menu(Draft& draft, Params& params, vec2 position) {
  for (std::size_t kind = 0; kind < kKindNames.size(); ++kind) {
    if (!ImGui::BeginMenu(kKindNames[kind])) continue;
    for (std::size_t form = 0; form < kFormNames.size(); ++form) {
      if (ImGui::MenuItem(kFormNames[form])) {
        draft.add(params, static_cast<Form>(form), static_cast<Kind>(kind), position);
      }
    }
    ImGui::EndMenu();
  }
}

void draw_editor(Draft& draft, Params& params) {
  ImGui::SeparatorText("Shapes");
  dim_paragraph(
      "Drag an object, or its handles to size and turn it. Shift+drag moves the selected part alone. "
      "Right-click adds a shape.");
  draw_shape_list(draft);
  draw_actions(draft, params);
  Scene edited = draft.scene();
  if (draft.selected >= 0) {
    edit_geometry(edited.shapes[draft.selected], draft.selected == 0);
    edit_material(edited.shapes[draft.object_of(draft.selected).first].material);
  }
  edit_color("Ambient", edited.ambient, kStrengthRange);
  if (edited != draft.scene()) draft.commit(params, edited);
  static FileRow file_row;
  file_row.draw(draft, params);
  if (!draft.problem.empty()) paragraph(draft.problem, kBadColor);
}

}  // namespace lucida::viewer::shape_editor
