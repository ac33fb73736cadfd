#include <map>

#include "app/project/file_kinds.h"
#include "app/project/overrides.h"
#include "app/project/paths.h"
#include "app/project/portable.h"
#include "app/project/project_file.h"
#include "app/project/project_json.h"
#include "app/project/version1.h"
#include "app/scene/fields.h"
#include "app/scene/pose_edits.h"

namespace lucida::project {
namespace {

OrderedJson model_json(const ModelEntry& entry) {
  OrderedJson json = OrderedJson::object();
  if (entry.deleted) {
    json["deleted"] = true;
    if (entry.metres_per_unit > 0) json["metres_per_unit"] = entry.metres_per_unit;
    return json;
  }
  json["source"] = text_json(entry.source);
  if (!entry.name.empty()) json["name"] = text_json(entry.name);
  if (entry.up) json["up"] = axis_names()[static_cast<std::size_t>(*entry.up)];
  if (!entry.clip.empty()) json["clip"] = text_json(entry.clip);
  if (entry.after > 0) json["after"] = entry.after;
  return json;
}

OrderedJson node_json(const Reference& reference) {
  OrderedJson json = reference_json("path", reference);
  if (reference.ambiguous) json["ambiguous"] = true;
  if (reference.part != kNone) json["part"] = reference.part;
  return json;
}

OrderedJson material_json(const Reference& reference) {
  OrderedJson json = reference_json("name", reference);
  if (!reference.model.empty()) json["model"] = text_json(reference.model);
  return json;
}

/// `ids` gives each added node its id in the file.
OrderedJson edit_json(const NodeEdit& edit, const std::map<u32, u32>& ids) {
  OrderedJson json =
      edit.node.file ? node_json(*edit.node.file) : OrderedJson{{"id", ids.at(edit.node.added)}};
  if (edit.copies_subtree) json.erase("id");
  if (edit.name) json["name"] = text_json(*edit.name);
  if (edit.copy) json["copy"] = node_json(*edit.copy);
  if (edit.deleted) json["deleted"] = true;
  if (edit.hidden) json["hidden"] = *edit.hidden;
  if (edit.parent) {
    OrderedJson& parent = json["parent"];
    if (edit.parent->file) parent = node_json(*edit.parent->file);
    if (edit.parent->added != kNone) parent = ids.at(edit.parent->added);
  }
  for (int i = 0; edit.parent_inverse && i < 12; ++i)
    json["parent_inverse"].push_back((*edit.parent_inverse)[i / 3][i % 3]);
  if (edit.pose && !edit.pose->is_identity()) {
    json = changes_json(differences(*edit.pose, scene::Pose(), scene::pose_fields()), std::move(json));
    if (needs_pivot(*edit.pose) && !edit.centred) json["pivot"] = exact_json(edit.pose->pivot);
    if (edit.pose->world_axes) json["world_axes"] = true;
  }
  if (edit.material) json["material"] = material_json(*edit.material);
  if (edit.own) json["own"] = changes_json(*edit.own);
  if (edit.light) json["light"] = changes_json(*edit.light);
  if (edit.label) json["label"] = changes_json(*edit.label);
  for (const u32 joint : edit.joints) json["joints"].push_back(ids.at(joint));
  return json;
}

OrderedJson view_json(const NamedView& view) {
  OrderedJson json = {{"name", text_json(view.name)}};
  for (const auto& field : render::Settings::Camera::fields()) {
    const std::string key = view_key(field.spec);
    if (const ParamValue value = field.get(view.camera);
        value != field.spec.default_value || key == "eye" || key == "target")
      json[key] = exact_json(value);
  }
  return json;
}

void add_models(OrderedJson& json, const Overrides& overrides) {
  for (const ModelEntry& entry : overrides.models) json["models"].push_back(model_json(entry));
}

void add_edits(OrderedJson& json, const Overrides& overrides) {
  std::map<u32, u32> ids;
  for (const NodeEdit& edit : overrides.added) ids.emplace(edit.node.added, ids.size() + 1);
  for (const NodeEdit& edit : overrides.added) json["added"].push_back(edit_json(edit, ids));
  for (const NodeEdit& edit : overrides.nodes) json["nodes"].push_back(edit_json(edit, ids));
  for (const MaterialEdit& edit : overrides.materials)
    json["materials"].push_back(changes_json(edit.changes, material_json(edit.material)));
}

/// Gives a line to each member of the project, and to each of their entries and parameters.
void lay_out(const OrderedJson& json, int depth, std::string& text) {
  if (!json.is_structured()) {
    text += json.dump();
    return;
  }
  const bool in_lines =
      depth == 0 || (depth == 1 && !json.empty() && (json.is_object() || json[0].is_object()));
  const std::string indent = in_lines ? "\n" + std::string(2 * static_cast<std::size_t>(depth), ' ') : "";
  text += json.is_object() ? '{' : '[';
  for (auto member = json.begin(); member != json.end(); ++member) {
    if (member != json.begin()) text += in_lines ? "," : ", ";
    if (in_lines) text += indent + "  ";
    // The keys are the program's own, and need no escapes.
    if (json.is_object()) text += '"' + member.key() + "\": ";
    lay_out(*member, depth + 1, text);
  }
  text += indent + (json.is_object() ? '}' : ']');
}

std::string laid_out(const OrderedJson& json) {
  std::string text;
  lay_out(json, 0, text);
  return text + "\n";
}

}  // namespace

std::string project_text(const Document& document, const std::filesystem::path& folder) {
  // The defaults of version 2 would follow the edits.
  Params params = document.loaded && version1_edits(document) != nullptr ? portable_document(document).params
                                                                         : portable_params(document);
  return project_text(document, std::move(params), describe(document), folder);
}

std::string project_text(const Document& document, Params params, Overrides overrides,
                         const std::filesystem::path& folder) {
  const auto relative = [&folder](const std::string& path) { return relative_path(path, folder); };
  change_paths(params, relative);
  change_paths(overrides.models, relative);
  change_picture_paths(overrides, relative);

  // Edits of version 1 cannot be converted until their model has been read.
  const bool unconverted = overrides.version1 && overrides.has_edits();
  OrderedJson json = {{"lucida", unconverted ? 1 : kProjectVersion}};
  if (unconverted) {
    json["source"] = text_json(overrides.models.front().source);
  } else {
    add_models(json, overrides);
  }
  json["demo"] = document.demo;
  if (document.size != ivec2(0)) json["size"] = {document.size.x, document.size.y};
  for (const Param param : lab::all_params()) {
    if (params.is_set(param)) json["params"][param->key] = exact_json(params.value(param));
  }
  for (const NamedView& view : document.views) json["views"].push_back(view_json(view));
  unconverted ? write_version1(*overrides.version1, json) : add_edits(json, overrides);
  return laid_out(json);
}

std::string edits_text(const Document& document) {
  const Version1* version1 = version1_edits(document);
  Overrides overrides =
      version1 != nullptr ? Overrides{.models = model_entries(document)} : describe(document);
  const ModelEntry& opened = overrides.models.front();
  std::string text = version1 != nullptr ? version1_text(*version1) : "";
  if (!overrides.has_edits() && overrides.models.size() == 1 && !opened.deleted && !opened.up &&
      opened.clip.empty())
    return text;
  for (ModelEntry& entry : overrides.models) {
    if (!is_builtin(entry.source)) entry.source.clear();
  }
  std::map<std::string, std::size_t> numbers;
  change_picture_paths(overrides, [&numbers](const std::string& path) {
    return std::to_string(numbers.try_emplace(path, numbers.size()).first->second);
  });
  OrderedJson json;
  add_models(json, overrides);
  add_edits(json, overrides);
  return text + laid_out(json);
}

}  // namespace lucida::project
