#include <nlohmann/json.hpp>

#include "app/project/fields.h"
#include "app/project/paths.h"
#include "app/project/portable.h"
#include "app/project/project_file.h"

namespace lucida {
namespace {

using OrderedJson = nlohmann::ordered_json;

/// JSON strings hold only UTF-8, but names of files, and in them, may be any bytes.
OrderedJson text_json(const std::string& text) {
  const auto dumped = [&text](OrderedJson::error_handler_t handler) {
    return OrderedJson(text).dump(-1, ' ', false, handler);
  };
  if (dumped(OrderedJson::error_handler_t::ignore) == dumped(OrderedJson::error_handler_t::replace))
    return text;
  return std::vector<u8>(text.begin(), text.end());
}

OrderedJson exact_json(const ParamValue& value) {
  return std::visit(
      []<class T>(const T& v) -> OrderedJson {
        if constexpr (std::is_same_v<T, vec3>) {
          return {shortest_decimal(v.x), shortest_decimal(v.y), shortest_decimal(v.z)};
        } else if constexpr (std::is_same_v<T, std::string>) {
          return text_json(v);
        } else {
          return v;
        }
      },
      value);
}

OrderedJson with_changes(OrderedJson json, const Changes& changes) {
  for (const auto& [key, value] : changes) json[key] = exact_json(value);
  return json;
}

OrderedJson reference_json(const Reference& reference) {
  OrderedJson json = {{"name", text_json(reference.name)}};
  if (reference.occurrence > 0) json["occurrence"] = reference.occurrence;
  if (reference.among > 0 || reference.position > 0)
    json.update({{"index", reference.position}, {"among", reference.among}});
  return json;
}

OrderedJson object_json(const ObjectEdit& edit) {
  OrderedJson json = with_changes(reference_json(edit.object), differences(edit.pose, Pose{}, pose_fields()));
  if (edit.pivot) json["pivot"] = exact_json(*edit.pivot);
  if (edit.hidden) json["hidden"] = true;
  for (const auto& [part, change] : edit.parts) {
    OrderedJson& entry = json["parts"].emplace_back(OrderedJson{{"part", part}});
    if (change.material) entry["material"] = reference_json(*change.material);
    if (change.own) entry["own"] = with_changes(OrderedJson::object(), *change.own);
  }
  return json;
}

void add_edits(OrderedJson& json, const SceneEdits& edits) {
  for (const ObjectEdit& edit : edits.objects) json["objects"].push_back(object_json(edit));
  for (const MaterialEdit& edit : edits.materials) {
    json["materials"].push_back(with_changes(reference_json(edit.material), edit.changes));
  }
  for (const LightEdit& edit : edits.lights) {
    OrderedJson& entry = json["lights"].emplace_back(with_changes(reference_json(edit.light), edit.changes));
    if (edit.removed) entry["removed"] = true;
  }
  for (const AddedLight& added : edits.added_lights) {
    OrderedJson& entry = json["added_lights"].emplace_back(OrderedJson{{"name", text_json(added.name)}});
    for (const Field<Light>& field : light_fields())
      entry[field.spec.key] = exact_json(field.get(added.light));
  }
}

}  // namespace

std::string project_text(const Document& document, const std::filesystem::path& folder, const Scene* scene) {
  Document portable = document;
  portable.params = portable_params(document.params, scene);
  change_paths(portable, [&folder](const std::string& path) { return relative_path(path, folder); });

  OrderedJson json = {
      {"lucida", kProjectVersion}, {"source", text_json(portable.source)}, {"demo", portable.demo}};
  if (portable.size != ivec2(0)) json["size"] = {portable.size.x, portable.size.y};
  for (const Param param : all_params()) {
    if (portable.params.is_set(param)) json["params"][param->key] = exact_json(portable.params.value(param));
  }
  add_edits(json, portable.edits);
  return json.dump(2) + "\n";
}

}  // namespace lucida
