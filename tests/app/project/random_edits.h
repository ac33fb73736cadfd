// The fixture's model, and seeded edits of every kind to it.
#pragma once

#include <filesystem>

#include "app/project/document.h"
#include "app/project/edited_scene.h"
#include "app/project/fields.h"
#include "app/project/material_presets.h"
#include "tests/support/random.h"

namespace lucida::test {

inline std::filesystem::path fixture(const char* name) {
  return std::filesystem::path(LUCIDA_FIXTURES) / name;
}

inline u32 below(Random& random, std::size_t count) {
  return static_cast<u32>(random.unit() * static_cast<float>(count));
}

/// In the declared range, and near the default where that is wide.
inline ParamValue random_value(Random& random, const ParamSpec& spec) {
  const bool wide = spec.max - spec.min > 2000;
  const auto number = [&] {
    return random.between(static_cast<float>(wide ? std::max(spec.min, -2.0) : spec.min),
                          static_cast<float>(wide ? 2 : spec.max));
  };
  if (spec.type == ParamType::kBool) return random.unit() < 0.5F;
  if (spec.type == ParamType::kChoice) return spec.choices[below(random, spec.choices.size())];
  return clamped(spec, spec.type == ParamType::kFloat ? ParamValue(double{number()})
                                                      : vec3{number(), number(), number()});
}

template <class T>
void change_a_field(Random& random, const std::vector<Field<T>>& fields, T& item) {
  const Field<T>& field = fields[below(random, fields.size())];
  field.set(item, random_value(random, field.spec));
}

inline void edit_at_random(Random& random, const Scene& scene, Document& document) {
  EditedScene edited(scene, document.edits);
  const u32 object = below(random, edited.catalog().objects().size());
  const u32 part = below(random, edited.catalog().parts(object));
  const u32 light = below(random, edited.light_count());
  ObjectEdit edit = edited.object(object);
  Changes changes = edited.material_changes(object, part);
  Light lamp = edited.light(light);
  const ParamSpec& field = material_fields()[below(random, material_fields().size())].spec;
  switch (below(random, 10)) {
    case 0:
      change_a_field(random, pose_fields(), edit.pose);
      edited.set_object(object, edit);
      break;
    case 1:
      edit.hidden = random.unit() < 0.3F;
      edited.set_object(object, edit);
      break;
    case 2:
      edited.set_material(object, part, below(random, scene.materials.size()));
      break;
    case 3:
      edited.set_own_material(object, part, random.unit() < 0.7F);
      break;
    case 4:
      changes[field.key] = random_value(random, field);
      edited.set_material_changes(object, part, changes);
      break;
    case 5:
      edited.set_material_changes(object, part,
                                  material_preset(below(random, material_preset_names().size()),
                                                  scene.materials[edited.material(object, part)], changes));
      break;
    case 6:
      edited.add_light(
          {.kind = static_cast<Light::Kind>(below(random, 4)), .position = 4.0F * random.cube()});
      break;
    case 7:
      change_a_field(random, light_fields(), lamp);
      edited.set_light(light, lamp);
      break;
    case 8:
      edited.set_removed(light, random.unit() < 0.5F);
      break;
    default:
      document.params.set(&Settings::Env::rotation, 100.0 * random.unit() / 3);
  }
  document.edits = edited.edits();
}

}  // namespace lucida::test
