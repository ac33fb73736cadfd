// The editable fields of poses, materials and lights. Each is declared once, and its widget, range, tooltip,
// reset and JSON all come from that.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "app/project/edits.h"
#include "kernels/material/material.h"

namespace lucida {

template <class T>
struct Field {
  ParamSpec spec;
  std::function<ParamValue(const T&)> get;
  std::function<void(T&, const ParamValue&)> set;
  /// Whether it has any effect on this item.
  std::function<bool(const T&)> applies = [](const T&) { return true; };
  /// The heading that it is listed under; empty for those that are always shown.
  std::string_view group;
};

/// A material with its emission taken apart into a colour and a strength.
struct MaterialForm : Material {
  MaterialForm() = default;
  explicit MaterialForm(const Material& material);

  vec3 emission_color{1};
  float emission_strength = 0;
  /// The slots that have a texture in the file, whether or not it is switched on.
  u32 file_maps = 0;
};

const std::vector<Field<Pose>>& pose_fields();
const std::vector<Field<MaterialForm>>& material_fields();
const std::vector<Field<Light>>& light_fields();

template <class T>
T changed(T item, const std::vector<Field<T>>& fields, const Changes& changes) {
  for (const Field<T>& field : fields) {
    if (const auto found = changes.find(field.spec.key); found != changes.end())
      field.set(item, found->second);
  }
  return item;
}

Material changed(const Material& material, const Changes& changes);

/// The fields in which `item` differs from `base`.
template <class T>
Changes differences(const T& item, const T& base, const std::vector<Field<T>>& fields) {
  Changes changes;
  for (const Field<T>& field : fields) {
    if (ParamValue value = field.get(item); value != field.get(base))
      changes[field.spec.key] = std::move(value);
  }
  return changes;
}

/// The nearest value in the declared range. What is not a number becomes the default.
ParamValue clamped(const ParamSpec& spec, const ParamValue& value);

template <class T>
T clamped(T item, const std::vector<Field<T>>& fields) {
  for (const Field<T>& field : fields) field.set(item, clamped(field.spec, field.get(item)));
  return item;
}

/// The number with the fewest digits that rounds to `value`: 0.1 rather than 0.10000000149011612.
double shortest_decimal(float value);

}  // namespace lucida
