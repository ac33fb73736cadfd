#include "app/viewer/editor/inspector.h"

#include <utility>

#include "app/scene/fields.h"
#include "app/scene/origin.h"
#include "app/scene/pose_edits.h"
#include "app/viewer/editor/camera_commands.h"
#include "app/viewer/editor/field_row.h"
#include "app/viewer/editor/label_tools.h"
#include "app/viewer/editor/model_inspector.h"
#include "app/viewer/editor/scene_commands.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer::edit {
namespace {

void draw_misfits(project::Document& document) {
  const std::vector<std::string>& warnings = edit_warnings(document);
  if (warnings.empty() || !ImGui::TreeNodeEx("misfits", ImGuiTreeNodeFlags_NoTreePushOnOpen,
                                             "Edits that do not fit: %zu", warnings.size()))
    return;
  constexpr std::size_t kMostShown = 20;
  for (std::size_t i = 0; i < std::min(warnings.size(), kMostShown); ++i) dim_paragraph(warnings[i]);
  if (ImGui::Button("Forget them")) forget_misfits(document);
  tooltip("Drops the edits that have no effect, and accepts those that went to another name.");
}

/// The active node's name, and at its right what is done most often.
void draw_title(EditorContext& context) {
  if (!ImGui::BeginTable("title", 2)) return;
  ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("buttons", ImGuiTableColumnFlags_WidthFixed);
  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  const scene::Node active = context.node(context.selection.active());
  std::string name(display_name(active).substr(0, 200));
  if (context.selection.size() > 1) name += " and " + with_commas(context.selection.size() - 1) + " more";
  paragraph(name, ImGui::GetStyleColorVec4(ImGuiCol_CheckMark));
  ImGui::TableNextColumn();
  const auto button = [&context](const char* label, const char* help, void (*run)(EditorContext&)) {
    if (ImGui::Button(label)) run(context);
    tooltip(help);
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  };
  ImGui::BeginDisabled(!active.parent);
  button("Parent", "Selects the group or model that it is in. (Up)", select_parent);
  ImGui::EndDisabled();
  button("Frame", "Moves the camera to it. (F)", frame_selection);
  button(active.hidden ? "Show" : "Hide", "Hides or shows it. (H)", toggle_hidden);
  ImGui::EndTable();
}

/// A sphere stays round, so its scale is one number.
ParamSpec radius_spec(ParamSpec scale) {
  scale.type = ParamType::kFloat;
  scale.logarithmic = true;
  scale.help = "Multiplies its radius.";
  return scale;
}

/// Gives each of the selection the components of this field that the user changed, or all if it was reset.
template <class Vector>
void set_pose_field(EditorContext& context, const Field<scene::Pose>& field, Vector was, Vector now) {
  const bool reset = ParamValue(now) == field.get(scene::Pose{});
  const scene::PosedScene& posed = context.posed();
  for (const Id<scene::Node> node : context.selection.nodes()) {
    scene::Pose pose = context.node(node).pose;
    field.set(pose, reset ? now : mix(std::get<Vector>(field.get(pose)), now, notEqual(was, now)));
    set_pose(context.scene(), posed, node, pose);
  }
}

void draw_pose(EditorContext& context) {
  const Form form("pose");
  if (!form) return;
  const Id<scene::Node> active = context.selection.active();
  const scene::Pose pose = context.node(active).pose;
  const bool sphere = std::holds_alternative<scene::SphereInstance>(context.node(active).content);
  // A move is in the units of the node's parent.
  const double unit = length(dvec3(context.posed().pose_frame(active)[0]));
  for (const Field<scene::Pose>& field : scene::pose_fields()) {
    const std::string& key = field.spec.key;
    if (key == "move") {
      if (const auto move =
              field_row(field.spec, pose.move, dvec3(0), unit > 0 ? context.length_step() / unit : 0))
        set_pose_field(context, field, pose.move, std::get<dvec3>(*move));
      continue;
    }
    const vec3 was = std::get<vec3>(field.get(pose));
    if (sphere && key == "scale") {
      if (const auto size = field_row(radius_spec(field.spec), shortest_decimal(was.x), 1.0))
        set_pose_field(context, field, was, vec3(static_cast<float>(std::get<double>(*size))));
      continue;
    }
    const double step = key == "rotate" ? 0.5 : 0;
    if (const auto value = field_row(field.spec, was, field.get(scene::Pose{}), step))
      set_pose_field(context, field, was, std::get<vec3>(*value));
  }
}

/// Absolute, as the node's file has it, or as `added` if it has no file.
scene::Light base_light(const EditorContext& context, Id<scene::Node> node, const scene::Light& added) {
  const scene::Node* original = context.scene().file_nodes.find(context.node(node).origin);
  const scene::Light* own = original != nullptr ? std::get_if<scene::Light>(&original->content) : nullptr;
  scene::Light light = own != nullptr ? *own : added;
  const glm::dmat4 world = context.posed().absolute(node);
  light.position = scene::tidied(world * glm::dvec4(light.position, 1));
  light.direction = kernels::unit_or_zero(glm::dmat3(world) * dvec3(light.direction));
  return light;
}

void set_light_field(EditorContext& context, const Field<scene::Light>& field, const ParamValue& value) {
  const scene::PosedScene& posed = context.posed();
  const Selection& selection = context.selection;
  for (const Id<scene::Node> node :
       field.spec.key == "position" ? selection.nodes().last(1) : selection.nodes()) {
    if (!posed.lights().contains(node)) continue;
    scene::Light light = world_light(posed, node);
    const bool was_sun = light.kind == scene::Light::Kind::kSun;
    field.set(light, value);
    if (field.spec.key == "position") light.position -= context.scene().origin;
    // A sun does not fade with distance, so this keeps what the camera looks at as bright as it was.
    const float falloff = length_squared(vec3(light.position - context.view().target()));
    if ((light.kind == scene::Light::Kind::kSun) != was_sun && falloff > 0)
      light.intensity *= was_sun ? falloff : 1 / falloff;
    set_world_light(context.scene(), posed, node, light);
  }
}

}  // namespace

void Inspector::draw_light(EditorContext& context, Id<scene::Node> node) {
  if (std::exchange(light_node_, node) != node)
    first_light_ = std::get<scene::Light>(context.node(node).content);
  const Form form("light");
  if (!form) return;
  scene::Light light = world_light(context.posed(), node);
  light.position = scene::tidied(light.position + context.scene().origin);
  const scene::Light base = base_light(context, node, first_light_);
  for (const Field<scene::Light>& field : scene::light_fields()) {
    if (!field.applies(light)) continue;
    const double step = field.spec.key == "position" ? context.length_step() : 0;
    if (const auto value = field_row(field.spec, field.get(light), field.get(base), step))
      set_light_field(context, field, *value);
  }
}

void Inspector::draw(EditorContext& context) {
  draw_misfits(context.session.document());
  if (!context.selection.empty()) draw_title(context);
  const Id<scene::Node> active = context.selection.active();
  if (active != light_node_) light_node_ = {};
  if (!active) {
    dim_paragraph("Click an object or a light, here or in the picture, to move it or change how it looks.");
    if (const Id<scene::Model> model = current_model(context)) draw_model(context, model);
    return;
  }
  if (is_label(context.node(active))) return draw_label_fields(context, active);
  const bool light = context.posed().lights().contains(active);
  // A light has a position of its own, and needs a pose only to carry others.
  if (!light || !context.node(active).pose.is_identity() || !context.posed().children(active).empty())
    draw_pose(context);
  if (light) draw_light(context, active);
  if (is_model_root(context.scene(), active)) draw_model(context, context.node(active).model);
  materials_.draw(context);
}

}  // namespace lucida::viewer::edit
