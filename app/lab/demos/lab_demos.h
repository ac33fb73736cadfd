// The demos of the kernel lab.
#pragma once

#include "app/lab/demo.h"

namespace lucida::lab {

DemoInfo vector_add_demo();
DemoInfo reduction_demo();
DemoInfo dot_demo();
DemoInfo memory_demo();
DemoInfo warp_demo();
DemoInfo unroll_demo();
DemoInfo bitmap_demo();
DemoInfo spheres_demo();
DemoInfo recursion_demo();
DemoInfo light2d_demo();

}  // namespace lucida::lab
