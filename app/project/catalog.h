// The objects, materials and lights of a loaded scene as users know them, and the way edits find them by
// name.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "app/project/edits.h"
#include "app/scene/scene.h"

namespace lucida {

/// Names in the file's order. Several may be the same.
class Names {
 public:
  void add(std::string_view name) { names_.push_back(name); }
  u32 size() const { return static_cast<u32>(names_.size()); }
  std::string_view operator[](u32 index) const { return names_[index]; }

  Reference reference(u32 index) const;
  /// The index that each reference stands for, or kNone; no index is given twice. With `by_position`, one
  /// whose name is gone takes what is in its place, provided that the list is as long as it was.
  std::vector<u32> match(std::span<const Reference* const> references, bool by_position) const;

 private:
  std::vector<std::string_view> names_;
};

/// Refers to the scene, which must outlive it. An object is a sphere, or the instances that a node of the
/// file became: they follow each other, and have one name and one transform. The objects of meshes come
/// first.
class Catalog {
 public:
  explicit Catalog(const Scene& scene);

  const Names& objects() const { return objects_; }
  const Names& materials() const { return materials_; }
  /// A file's lights are named by their kind.
  const Names& lights() const { return lights_; }

  /// Indices of the object's instances; none for a sphere.
  std::span<const u32> instances(u32 object) const;
  /// The index of the sphere that the object is, or kNone.
  u32 sphere(u32 object) const { return object < mesh_objects() ? kNone : object - mesh_objects(); }
  /// A sphere is one part.
  u32 parts(u32 object) const;

 private:
  u32 mesh_objects() const { return static_cast<u32>(starts_.size() - 1); }
  void add_namesakes(const Scene& scene, u32 begin, u32 end);

  Names objects_;
  Names materials_;
  Names lights_;
  /// Object i has instances_[starts_[i]] up to instances_[starts_[i + 1]].
  std::vector<u32> instances_;
  std::vector<u32> starts_{0};
};

}  // namespace lucida
