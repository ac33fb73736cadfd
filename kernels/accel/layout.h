// The GPU's tree: eight children a node, quantized to 80 bytes, after Ylitie, Karras and Laine 2017.
#pragma once

#include "kernels/core/ray.h"
#include "kernels/core/view.h"
#include "kernels/geometry/geometry.h"

namespace lucida::kernels {

/// No builder makes a deeper tree, so no mesh can overflow the traversal stack.
constexpr int kMaxTreeDepth = 48;

/// A child's slot number has a bit for each axis on whose high side it lies, which orders the children along
/// any ray without sorting. A slot holds an inner node, or a leaf of one or two primitives.
struct alignas(16) WideNode {
  vec3 origin;
  /// The grid's cell size. All 32 bits are x, as a float; the low 16 are also the top half of y.
  u32 cell_xy;
  u32 first_child;
  u32 first_primitive;
  /// A bit a slot in each byte. Byte 1: an inner node; byte 2: a first primitive; byte 3: a second one.
  /// Children and primitives are stored in the order of these bits.
  u32 slots;
  float cell_z;
  /// Grid coordinates by axis. Word w holds low and high of slot 2w, then low and high of slot 2w + 1.
  u32 planes[3][4];

  LUCIDA_HD vec3 cell() const { return {bits_float(cell_xy), bits_float(cell_xy << 16), cell_z}; }
  LUCIDA_HD Bounds grid_bounds() const { return {origin, origin + 255.0F * cell()}; }
};
static_assert(sizeof(WideNode) == 80);

/// One coordinate of a triangle's three corners.
struct alignas(16) PrimitiveRow {
  vec3 corners;
  u32 id;
};

/// A row an axis, each with the same id, so that the watertight test permutes axes by address and not by
/// selection. The id is a face with its kFaceFlags, or an index with one of the two kinds below.
struct LeafPrimitive {
  PrimitiveRow rows[3];

  /// No ray hits one that is `masked`, whose corners are one point.
  static LUCIDA_HD LeafPrimitive of(vec3 a, vec3 b, vec3 c, u32 id, bool masked) {
    if (masked) b = c = a;
    return {{{{a.x, b.x, c.x}, id}, {{a.y, b.y, c.y}, id}, {{a.z, b.z, c.z}, id}}};
  }
  LUCIDA_HD vec3 corner(int i) const { return {rows[0].corners[i], rows[1].corners[i], rows[2].corners[i]}; }
};

constexpr u32 kInstanceKind = 1U << 31;
constexpr u32 kSphereKind = 3U << 30;

struct TreeView {
  const WideNode* nodes;
  const LeafPrimitive* primitives;
  u32 root;
};

/// A run of the ids in a FlatBvh's leaves, which stand for faces of one instance.
struct alignas(8) FlatRun {
  static constexpr u32 kIds = 256;

  u32 instance;
  /// An id less this is the face.
  u32 shift;
};

struct BvhView {
  /// Over the faces in world space. Its root is node 0.
  TreeView world;
  /// Over the instances and spheres, so that moving one leaves the other trees alone. Its root is node 0,
  /// and its nodes are null if there are none.
  TreeView tlas;
  const TreeView* blases;
  const Instance* instances;
  const Sphere* spheres;
  /// Null unless the instances are flattened into the world's tree. The TLAS then has only the spheres.
  const FlatRun* flat_runs;

  /// What a search has found, as the scene names it.
  LUCIDA_HD InstanceHit named(InstanceHit found) const {
    if (flat_runs == nullptr || found.hit.primitive >= kSphereBit) return found;
    const FlatRun run = flat_runs[found.hit.primitive / FlatRun::kIds];
    found.hit.primitive -= run.shift;
    found.instance = run.instance;
    return found;
  }
};

}  // namespace lucida::kernels
