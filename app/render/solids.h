// How a scene's solids lie in and against each other, and so how each is to be rendered.
#pragma once

#include <map>

#include "app/render/solid_shape.h"
#include "app/scene/posed_scene.h"

namespace lucida::render {

/// What the renderer makes of one object's material.
struct Embedding {
  /// Material::nesting.
  u8 nesting = 0;
  /// It is one plane with nothing behind it, and so a thin sheet.
  bool sheet = false;

  auto operator<=>(const Embedding&) const = default;
};

class Solids {
 public:
  struct Solid {
    /// Null for a sphere.
    std::shared_ptr<const kernels::Mesh> mesh;
    SolidShape shape;
    /// In the world.
    Bounds bounds;
    vec3 facing{0};
    float ior = 1;
    bool clear = true;

    // Set by arrange().
    Embedding embedding;
    /// It is rendered a little larger, and so overlaps what it touches. Then a shared face, a tiny gap and
    /// an overlap are all one case.
    bool swollen = false;
    /// Where a camera may be inside it. May be empty.
    Bounds hold;

    /// How much larger, in its own coordinates.
    float swelling() const;
  };

  /// Call for each node that has changed, or whose material has.
  void update(const scene::PosedScene& posed, Id<scene::Node> id);
  /// Returns the nodes that are to be rendered in another way than before.
  std::vector<Id<scene::Node>> arrange();

  const std::map<Id<scene::Node>, Solid>& all() const { return solids_; }
  /// Null if the node is none.
  const Solid* find(Id<scene::Node> id) const;
  std::shared_ptr<const kernels::Mesh> swollen_mesh(const Solid& solid);

 private:
  struct MeshFacts {
    SolidShape shape;
    std::shared_ptr<const kernels::Mesh> swollen;
  };

  std::map<Id<scene::Node>, Solid> solids_;
  std::map<std::weak_ptr<const kernels::Mesh>, MeshFacts, std::owner_less<>> meshes_;
  bool stale_ = false;
};

inline bool is_solid(const kernels::Material& m) { return m.solid && m.transmission > 0 && !m.unlit; }

}  // namespace lucida::render
