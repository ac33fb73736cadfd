// Applies a project's edits of nodes and materials to a scene of its models.
#pragma once

#include <map>

#include "app/project/overrides.h"

namespace lucida::project {

/// The scene must have an empty node for each added one, which `added` gives by its number. The edits that
/// fit nothing go to `misfits`.
void apply_edits(scene::Scene& scene, const Overrides& overrides, std::map<u32, Id<scene::Node>> added,
                 Overrides& misfits);

}  // namespace lucida::project
