// Turns point clouds into triangles, a small ball or disc for each point, so that they render as any mesh.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida::io::points {

/// Throws an Error that states the limit if a model has more points than can be drawn.
void check_point_count(u64 count);

/// `clouds` are the asset's meshes that have only vertices. Each is replaced by its splats. The more points
/// the model has, the fewer triangles each gets, down to one.
void splat_clouds(Asset& asset, std::span<const u32> clouds, Loading& loading);

}  // namespace lucida::io::points
