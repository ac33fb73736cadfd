// Seeded edits of every kind, and what two scenes must agree in to be the same to a user.
#pragma once

#include <filesystem>

#include <glm/ext/matrix_transform.hpp>
#include <gtest/gtest.h>

#include "app/project/inputs.h"
#include "app/scene/label_edits.h"
#include "app/scene/material_edits.h"
#include "app/scene/models.h"
#include "app/scene/pose_edits.h"
#include "tests/support/random.h"

namespace lucida::test {

inline std::filesystem::path fixture(const char* name) {
  return std::filesystem::path(LUCIDA_FIXTURES) / name;
}

inline project::Document loaded(project::Document document) {
  load_document(document);
  return document;
}

/// The oldest of that name after the first `skipped`; none if there is none.
inline Id<scene::Node> node_named(const scene::Scene& scene, std::string_view name, int skipped = 0) {
  Id<scene::Node> found;
  scene.nodes.for_each([&](Id<scene::Node> id, const scene::Node& node) {
    if (node.name == name && skipped-- == 0) found = id;
  });
  return found;
}

inline const kernels::Material& look_of(const scene::Scene& scene, Id<scene::Node> node) {
  return scene.materials[material_of(scene.nodes[node])].material;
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
  if (spec.is_path != nullptr) return "/no such folder/" + std::to_string(below(random, 3)) + ".png";
  if (spec.type == ParamType::kInt) return static_cast<int>(number());
  if (std::holds_alternative<glm::dvec3>(spec.default_value)) return glm::dvec3{number(), number(), number()};
  return clamped(spec, spec.type == ParamType::kFloat ? ParamValue(double{number()})
                                                      : vec3{number(), number(), number()});
}

template <class T>
T with_a_field_changed(Random& random, const Fields<T>& fields, T item) {
  const Field<T>& field = fields[below(random, fields.size())];
  field.set(item, random_value(random, field.spec));
  return item;
}

template <class T>
Id<T> any_of(Random& random, const Table<T>& table) {
  std::vector<Id<T>> ids;
  table.for_each([&ids](Id<T> id, const T& /*entry*/) { ids.push_back(id); });
  return ids.empty() ? Id<T>() : ids[below(random, ids.size())];
}

inline void edit_material_at_random(Random& random, scene::Scene& scene, Id<scene::Node> node) {
  const Id<scene::NamedMaterial> material = material_of(scene.nodes[node]);
  if (!material) return;
  Changes changes = material_changes(scene, material);
  const ParamSpec& field = scene::material_fields()[below(random, scene::material_fields().size())].spec;
  switch (below(random, 4)) {
    case 0:
      return assign_material(scene, {&node, 1}, any_of(random, scene.materials));
    case 1:
      return set_own_material(scene, node, random.unit() < 0.7F);
    case 2:
      changes[field.key] = random_value(random, field);
      return set_material_changes(scene, material, changes);
    default:
      apply_preset(scene, {&node, 1},
                   scene::material_library()[below(random, scene::material_library().size())]);
  }
}

inline void edit_at_random(Random& random, scene::Scene& scene) {
  const scene::PosedScene posed(scene, {random.between(-1, 1)});
  if (scene.nodes.empty()) return void(group_nodes(scene, posed, {}));
  const Id<scene::Node> node = any_of(random, scene.nodes);
  const scene::NodeList two = {node, any_of(random, scene.nodes)};
  const Id<scene::Node> host = random.unit() < 0.2F ? Id<scene::Node>() : any_of(random, scene.nodes);
  const Id<scene::Model> model = scene.nodes[node].model;
  const std::vector<std::string> names = {"", "a/b", "panel", "caf\xe9", "光 \"\\\n"};
  switch (below(random, 17)) {
    case 0:
      return set_pose(scene, posed, node,
                      {random.cube(), 180.0F * random.cube(), 1.0F + 0.5F * random.cube()});
    case 1:
      return scene::Gesture(posed, two)
          .apply(scene, rotate(glm::dmat4(1), 1.0, glm::dvec3(random.direction())));
    case 2:
      return set_hidden(scene, {&node, 1}, random.unit() < 0.3F);
    case 3:
      return rename_node(scene, node, names[below(random, names.size())]);
    case 4:
      return scene.nodes.size() < 80 ? void(duplicate_nodes(scene, posed, two)) : void();
    case 5:
      return void(delete_nodes(scene, posed, {&node, 1}));
    case 6:
      return void(group_nodes(scene, posed, two));
    case 7:
      return can_reparent(posed, two, host) ? reparent_nodes(scene, posed, two, host) : void();
    case 8:
      return void(add_light(
          scene, posed,
          {.kind = static_cast<scene::Light::Kind>(below(random, 4)), .position = 4.0F * random.cube()}));
    case 9:
      for (const Id<scene::Node> id : posed.lights())
        set_world_light(scene, posed, id,
                        with_a_field_changed(random, scene::light_fields(), world_light(posed, id)));
      return;
    case 10:
      return model ? set_up_axis(scene, model, static_cast<scene::Axis>(below(random, 3))) : void();
    case 11:
      if (!model || scene.models[model].clips.empty()) return;
      return set_clip(scene, model, std::to_string(below(random, scene.models[model].clips.size())));
    case 12:
      if (const auto* label = std::get_if<scene::Label>(&scene.nodes[node].content))
        return set_label(scene, node, with_a_field_changed(random, scene::label_fields(), *label));
      if (!material_of(scene.nodes[node])) return;
      return void(add_label(scene, posed, {node, random.cube(), random.direction()},
                            "/no such folder/logo.png", 1, {0, 0, -1}));
    default:
      edit_material_at_random(random, scene, node);
  }
}

/// Walks both hierarchies in the order of their children. Their ids may differ.
inline void expect_same_scene(const scene::Scene& a, const scene::Scene& b, const scene::Time& time = {0.6}) {
  const scene::PosedScene first(a, time);
  const scene::PosedScene second(b, time);
  const scene::NodeList these = first.subtree({});
  const scene::NodeList those = second.subtree({});
  ASSERT_EQ(these.size(), those.size());
  EXPECT_EQ(a.models.size(), b.models.size());
  for (std::size_t i = 0; i < these.size(); ++i) {
    const scene::Node& x = a.nodes[these[i]];
    const scene::Node& y = b.nodes[those[i]];
    SCOPED_TRACE(x.name);
    ASSERT_EQ(x.name, y.name);
    ASSERT_EQ(first.children(these[i]).size(), second.children(those[i]).size());
    ASSERT_EQ(x.content.index(), y.content.index());
    ASSERT_TRUE(first.world(these[i]) == second.world(those[i]));
    ASSERT_TRUE(x.pose == y.pose && x.part == y.part && x.hidden == y.hidden);
    if (const auto* light = std::get_if<scene::Light>(&x.content)) {
      ASSERT_TRUE(*light == std::get<scene::Light>(y.content));
    }
    if (const auto* label = std::get_if<scene::Label>(&x.content)) {
      ASSERT_TRUE(*label == std::get<scene::Label>(y.content));
    }
    if (const auto* mesh = std::get_if<scene::MeshInstance>(&x.content)) {
      ASSERT_TRUE(a.meshes[mesh->mesh].positions ==
                  b.meshes[std::get<scene::MeshInstance>(y.content).mesh].positions);
      ASSERT_TRUE(first.deformation(these[i]) == second.deformation(those[i]));
      ASSERT_TRUE(look_of(a, these[i]) == look_of(b, those[i]));
      ASSERT_TRUE(material_changes(a, mesh->material) == material_changes(b, material_of(y)));
      ASSERT_EQ(first.users(mesh->material), second.users(material_of(y)));
      ASSERT_EQ(is_own(a, mesh->material), is_own(b, material_of(y)));
    }
  }
}

}  // namespace lucida::test
