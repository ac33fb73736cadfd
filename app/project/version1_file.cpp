// The JSON of version 1's edits.
#include "app/project/file_kinds.h"
#include "app/project/project_json.h"
#include "app/project/version1.h"
#include "app/scene/fields.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::project {
namespace {

void read_part(JsonValue& value, UnknownKeys& unknown, Version1::Object& object) {
  const auto [entry, is_new] = object.parts.try_emplace(value.take_index("part"));
  if (!is_new) throw Error(formatted("{} is a second edit of part {}", value.place, entry->first));
  if (std::optional<JsonValue> material = value.take("material")) {
    entry->second.material = material->take_reference("name");
    unknown.note(*material);
  }
  if (std::optional<JsonValue> own = value.take("own")) {
    entry->second.own = own->take_changes(scene::material_fields());
    unknown.note(*own);
  }
  unknown.note(value);
}

Version1::Object read_object(JsonValue& value, UnknownKeys& unknown) {
  Version1::Object object{
      .reference = value.take_reference("name"),
      .pose = changed(scene::Pose(), scene::pose_fields(), value.take_changes(scene::pose_fields())),
      .hidden = value.take_flag("hidden")};
  if (const std::optional<JsonValue> pivot = value.take("pivot")) object.pivot = pivot->point();
  value.each("parts", [&](JsonValue& part) { read_part(part, unknown, object); });
  unknown.note(value);
  return object;
}

Changes take_lamp_changes(JsonValue& value) {
  Changes changes = value.take_changes(scene::light_fields());
  if (const std::optional<JsonValue> hidden = value.take("hidden")) changes["hidden"] = hidden->boolean();
  return changes;
}

OrderedJson object_json(const Version1::Object& object) {
  OrderedJson json = changes_json(differences(object.pose, scene::Pose(), scene::pose_fields()),
                                  reference_json("name", object.reference));
  if (object.pivot) json["pivot"] = exact_json(*object.pivot);
  if (object.hidden) json["hidden"] = true;
  for (const auto& [number, part] : object.parts) {
    OrderedJson& entry = json["parts"].emplace_back(OrderedJson{{"part", number}});
    if (part.material) entry["material"] = reference_json("name", *part.material);
    if (part.own) entry["own"] = changes_json(*part.own);
  }
  return json;
}

OrderedJson added_lamp_json(const Version1::Lamp& lamp) {
  OrderedJson json = reference_json("name", lamp.reference);
  const scene::Light light = changed(scene::Light(), scene::light_fields(), lamp.changes);
  for (const char* key : {"kind", "hidden", "color", "intensity", "radius", "outer_angle", "inner_angle",
                          "range", "position", "direction"})
    json[key] = false;
  for (const Field<scene::Light>& field : scene::light_fields()) {
    if (json.contains(field.spec.key)) json[field.spec.key] = exact_json(field.get(light));
  }
  if (lamp.changes.contains("hidden")) json["hidden"] = exact_json(lamp.changes.at("hidden"));
  return json;
}

}  // namespace

std::shared_ptr<const Version1> read_version1(JsonValue& root, UnknownKeys& unknown, Document& document) {
  Version1 edits;
  root.each("objects", [&](JsonValue& value) { edits.objects.push_back(read_object(value, unknown)); });
  root.each("materials", [&](JsonValue& value) {
    edits.materials.push_back({value.take_reference("name"), value.take_changes(scene::material_fields())});
    unknown.note(value);
  });
  root.each("lights", [&](JsonValue& value) {
    edits.lights.push_back(
        {value.take_reference("name"), take_lamp_changes(value), value.take_flag("removed")});
    unknown.note(value);
  });
  root.each("added_lights", [&](JsonValue& value) {
    const std::optional<JsonValue> name = value.take("name");
    edits.added_lights.push_back({{name ? name->text() : "light"}, take_lamp_changes(value)});
    unknown.note(value);
  });
  const bool from_file = !document.source.empty() && !is_builtin(document.source);
  if (from_file && document.params.is_set(&render::Settings::Camera::shutter)) {
    edits.shutter = document.params[&render::Settings::Camera::shutter];
    document.params.reset(&render::Settings::Camera::shutter);
  }
  return edits.empty() && !edits.shutter ? nullptr : std::make_shared<const Version1>(std::move(edits));
}

void write_version1(const Version1& edits, OrderedJson& root) {
  for (const Version1::Object& object : edits.objects) root["objects"].push_back(object_json(object));
  for (const MaterialEdit& edit : edits.materials)
    root["materials"].push_back(changes_json(edit.changes, reference_json("name", edit.material)));
  for (const Version1::Lamp& lamp : edits.lights) {
    OrderedJson& entry =
        root["lights"].emplace_back(changes_json(lamp.changes, reference_json("name", lamp.reference)));
    if (lamp.removed) entry["removed"] = true;
  }
  for (const Version1::Lamp& lamp : edits.added_lights) root["added_lights"].push_back(added_lamp_json(lamp));
}

std::string version1_text(const Version1& edits) {
  OrderedJson root = {{"lucida", 1}, {"source", ""}, {"demo", lab::kPathTracer}};
  write_version1(edits, root);
  // Its positions were floats.
  for (OrderedJson& list : root) {
    for (OrderedJson& entry : list) {
      for (const char* key : {"move", "pivot", "position"}) {
        if (!entry.contains(key)) continue;
        for (OrderedJson& number : entry[key]) number = shortest_decimal(number.get<float>());
      }
    }
  }
  return root.dump(2) + "\n";
}

const Version1* version1_edits(const Document& document) {
  const Version1* edits = document.pending ? document.pending->version1.get() : nullptr;
  return edits != nullptr && !edits->empty() ? edits : nullptr;
}

}  // namespace lucida::project
