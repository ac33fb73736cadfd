// The host's side of aiming photons: which spheres to aim at, and how often at each part of them.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/bounds.h"

namespace lucida::kernels {

/// A few spheres, with their radii in w, that hold all the casters between them. Those that look largest from
/// the eye have their own.
std::vector<vec4> choose_targets(std::span<const Bounds> casters, vec3 eye);

/// Gives the chosen bins at least half of all the worth, however few they are: a close-up of a lake needs
/// that.
void favor(std::span<double> worth, const std::vector<bool>& chosen);

/// PhotonAim::cumulative for bins whose photons are worth this much, as a root mean square. A share goes to
/// every bin alike, and each bin has some of its neighbours' worth, since a trial misses things.
std::vector<float> cumulative_probabilities(std::span<const double> worth, u32 side);

}  // namespace lucida::kernels
