#include <gtest/gtest.h>

#include "app/io/builtin/builtin.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

TEST(BuiltinSize, TheNameGivesTheNumberOfTrianglesOrTrees) {
  // The sea is two triangles; the island and the sea are two instances.
  for (const char* name : {"terrain-20000", "terrain-20k", "terrain-20K", "terrain-0.02m"}) {
    EXPECT_EQ(triangle_count(builtin_scene(name)), 20002U) << name;
  }
  EXPECT_EQ(triangle_count(builtin_scene("terrain-1")), 4U);
  EXPECT_EQ(builtin_scene("forest-1.5k").instances.size(), 1502U);
}

TEST(BuiltinSize, ASizeThatMakesNoSenseIsRefused) {
  for (const char* name :
       {"terrain-", "terrain-0", "terrain--5", "terrain-10x", "terrain-nan", "terrain-201m", "forest-1e99"}) {
    EXPECT_THROW(builtin_scene(name), Error) << name;
  }
}

}  // namespace
}  // namespace lucida
