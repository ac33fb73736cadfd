// Names the nodes and materials of a scene's files in a way that outlasts the files being saved again, and
// finds them by those names.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "app/scene/scene.h"

namespace lucida::project {

struct Reference {
  /// A material's name, or a node's path: the names from its model's root down, joined by '/'.
  std::string name;
  /// How many things of this name come before it.
  u32 occurrence = 0;
  /// Its place in a model that had `among` such things. This finds it once it has been renamed.
  u32 position = 0;
  u32 among = 0;
  /// A material's model, by name; empty for the first.
  std::string model;
  /// Stands for that one of the node's parts, since their names change with the variant.
  u32 part = kNone;
  /// Nodes at other paths have its last name too, so that alone does not find it.
  bool ambiguous = false;

  bool operator==(const Reference&) const = default;
};

/// As messages show it.
std::string quoted_reference(const Reference& reference);
/// The warnings about a `kind` of thing that is not in `where`: its edit went to `heir`, or to nothing.
std::string misfit_warning(std::string_view kind, const Reference& reference, std::string_view where,
                           const std::string* heir = nullptr);

/// It is made in time proportional to the files' nodes, however deep they lie.
class FileIndex {
 public:
  explicit FileIndex(const scene::Scene& scene);

  Reference reference(Id<scene::Node> node) const;
  Reference reference(Id<scene::NamedMaterial> material) const;

  /// By name and occurrence, and leaving the part aside; none if there is no such thing.
  Id<scene::Node> node(const Reference& reference) const;
  Id<scene::NamedMaterial> material(const Reference& reference) const;
  /// What it may have become, the likeliest first, if it was renamed or moved in the hierarchy.
  std::vector<Id<scene::Node>> node_heirs(const Reference& reference) const;
  std::vector<Id<scene::NamedMaterial>> material_heirs(const Reference& reference) const;
  /// A node that has no parts is its own first. None if there is no such part.
  Id<scene::Node> part(Id<scene::Node> node, u32 number) const;
  /// The material's model has variants, each of which puts other materials in the same places.
  bool varies(const Reference& material) const;

 private:
  /// Indices by the hash of a name.
  using Bearers = std::unordered_map<u64, std::vector<u32>>;
  struct Entry {
    u64 hash = 0;
    u32 occurrence = 0;
    u32 position = 0;
  };
  struct Contents {
    std::string name;
    bool varies = false;
    /// Without the parts.
    std::vector<Id<scene::Node>> nodes;
    std::vector<Id<scene::NamedMaterial>> materials;
    Bearers material_names;
    /// The hash of the one path that ends in a name; 0 if several do.
    std::unordered_map<u64, u64> last_names;
  };

  void hash_path(Id<scene::Node> id);
  const Contents* model_named(std::string_view name) const;
  Id<scene::Node> bearer(u64 path, u32 occurrence) const;

  Table<scene::Node> nodes_;
  Table<scene::NamedMaterial> materials_;
  std::vector<Entry> node_entries_;
  std::vector<Entry> material_entries_;
  /// By model. One that is gone has no nodes.
  std::vector<Contents> models_;
  Bearers paths_;
  std::unordered_map<u32, std::vector<Id<scene::Node>>> parts_;
};

}  // namespace lucida::project
