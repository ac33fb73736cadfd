// The built-in scenes, a function each.
#pragma once

#include "app/scene/scene.h"

namespace lucida::io::builtin {

/// A gold knot of 200,000 triangles among glass and metal, on a tiled floor.
scene::Scene showcase();
/// A room with a red and a green wall, two blocks and one area light.
scene::Scene cornell();
/// A field of random spheres, some of them moving, seen through a wide lens.
scene::Scene spheres();
/// Whisky on ice and a glass of wine, on a table in the sun.
scene::Scene drink();
/// A cut diamond and smaller stones under one small lamp.
scene::Scene gem();
/// A swimming pool in the sun. Its second view is under water.
scene::Scene pool();
/// A rocky island that is one mesh of at least so many triangles.
scene::Scene terrain(u32 triangles);
/// An island with so many instances of one tree.
scene::Scene forest(u32 trees);

}  // namespace lucida::io::builtin
