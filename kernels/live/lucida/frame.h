// What Lucida hands to a picture kernel for each frame. NVRTC compiles it too, so it needs no library.
#pragma once

#ifndef __CUDACC_RTC__
#include <vector_types.h>
#endif

namespace lucida_picture_data {

/// A node of a BVH with eight children, as kernels/accel/layout.h describes it.
struct alignas(16) Node {
  float3 origin;
  unsigned cell_xy;
  unsigned first_child;
  unsigned first_primitive;
  unsigned slots;
  float cell_z;
  /// The low and the high side of each slot's box, by axis, in cells from the origin.
  unsigned char planes[3][8][2];
};

/// A row an axis: that coordinate of a triangle's three corners, and its number. In the tree over the
/// objects, only the number counts.
struct alignas(16) Primitive {
  struct Row {
    float a, b, c;
    unsigned id;
  } x, y, z;
};

struct Tree {
  const Node* nodes;
  const Primitive* primitives;
};

constexpr unsigned kUnitSphere = ~0U;

struct Object {
  /// The rows of the matrix from the world to its mesh.
  float4 to_mesh[3];
  float3 color;
  /// The root of its mesh's tree, or kUnitSphere.
  unsigned root;
  float3 emission;
};

struct Scene {
  /// Its nodes are null if there are no objects.
  Tree object_tree;
  Tree mesh_trees;
  const Object* objects;
  /// By triangle: three vertices, and a word that is not used.
  const uint4* triangles;
  /// By vertex; zero in a flat-shaded mesh.
  const float3* normals;
  float size;
};

/// A vector that changes evenly over the picture.
struct Ramp {
  float3 top_left;
  float3 per_column;
  float3 per_row;
};

struct Frame {
  float4* out;
  const float4* previous;
  int width;
  int height;
  int frame;
  int sample;
  unsigned seed;
  bool accumulates;
  bool pressed;
  float2 mouse;
  Ramp ray_origin;
  Ramp ray_direction;
  Scene scene;
};

constexpr int kFramesPerSecond = 60;

}  // namespace lucida_picture_data
