// Parts faces that lie exactly on one another, which a rasteriser tells apart by culling and by the order in
// which it draws.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida::io {

/// Of a face that is written once a side, the later copy is lifted a little towards its own front. A blended
/// or masked face is lifted off what it lies on.
void lift_coincident_faces(Asset& asset, Loading& loading);

}  // namespace lucida::io
