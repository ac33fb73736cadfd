// A small model of what each lab demo's threads do, drawn in the current window.
#pragma once

#include "app/lab/demos/demo_settings.h"
#include "app/render/settings.h"

namespace lucida::viewer::diagrams {

// array_diagrams.cpp
void draw_vector_add(const Params& params);
void draw_memory(const Params& params);
void draw_warp(const Params& params);
void draw_unroll(const Params& params);

// tree_diagrams.cpp
void draw_reduction(const Params& params);
void draw_dot(const Params& params);
void draw_recursion(const Params& params);

// picture_diagrams.cpp
void draw_bitmap_tile(const Params& params);
void draw_spheres(const Params& params);
void draw_ray_tree(const Params& params);

}  // namespace lucida::viewer::diagrams
