// Auto exposure for a sequence: one reading for all its frames, so that they cannot flicker.
#pragma once

#include "app/batch/sequence.h"
#include "app/render/renderer.h"

namespace lucida::batch {

/// In stops: the mean of what auto exposure gives thumbnails from all through the sequence. So it is the same
/// whichever of the frames a run renders.
double metered_exposure(const Device& device, render::Renderer& renderer, Frames& frames, ivec2 size,
                        const Progress& progress);

}  // namespace lucida::batch
