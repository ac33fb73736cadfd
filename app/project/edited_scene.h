// A loaded scene seen through its edits. Reads and changes them by index, and keeps them sparse and in range.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/project/catalog.h"

namespace lucida {

/// Refers to the scene, which must outlive it.
class EditedScene {
 public:
  EditedScene(const Scene& scene, SceneEdits edits);

  const Scene& scene() const { return *scene_; }
  const Catalog& catalog() const { return catalog_; }
  const SceneEdits& edits() const { return edits_; }
  void assign(SceneEdits edits);

  Arrangement arrangement() const;
  /// A line for each edit that fits nothing, or fits only by its position.
  std::vector<std::string> warnings() const;
  /// Forgets the edits that fit nothing, and renames those that fit by position: no warning is left.
  void settle();

  /// Blank for an object that is as the file has it.
  const ObjectEdit& object(u32 index) const;
  void set_object(u32 index, ObjectEdit edit);
  /// From the object's own coordinates to the world. A sphere is of radius 1 in its own.
  glm::mat4 transform(u32 object, vec3 pivot) const;
  /// In the object's own coordinates. Both may visit all its vertices.
  Bounds own_bounds(u32 object) const;
  vec3 pivot(u32 object) const;

  /// Which of the file's materials the part has in the file, and has now or has a copy of.
  u32 file_material(u32 object, u32 part) const;
  u32 material(u32 object, u32 part) const;
  void set_material(u32 object, u32 part, u32 material);
  bool has_own_material(u32 object, u32 part) const;
  /// A new copy looks as the part did.
  void set_own_material(u32 object, u32 part, bool own);
  /// Of the part's own copy if it has one, or else of the material that it shares.
  Changes material_changes(u32 object, u32 part) const;
  void set_material_changes(u32 object, u32 part, Changes changes);

  /// The file's lights come first, and keep their indices when they are removed.
  u32 light_count() const;
  std::string light_name(u32 index) const;
  Light light(u32 index) const;
  /// None for a light that was added.
  std::optional<Light> file_light(u32 index) const;
  bool is_removed(u32 light) const;
  void set_light(u32 index, const Light& light);
  void set_removed(u32 light, bool removed);
  /// Returns its index.
  u32 add_light(const Light& light);

 private:
  /// kNone if it is not there.
  u32 find_material(const Reference& reference) const;
  const PartEdit& part_edit(u32 object, u32 part) const;
  void arrange_object(u32 index, Arrangement& arrangement) const;

  const Scene* scene_;
  Catalog catalog_;
  SceneEdits edits_;
  /// What each of the edits applies to, or kNone.
  std::vector<u32> objects_;
  std::vector<u32> materials_;
  std::vector<u32> lights_;
  /// The other way, for objects: they are many, and so may their edits be.
  std::vector<u32> edit_of_object_;
};

}  // namespace lucida
