// How far a picture is sampled, and what its files keep of the samples: for exports and for Python alike.
#pragma once

#include "app/batch/layers.h"
#include "app/batch/sample_record.h"
#include "app/render/progressive.h"
#include "kernels/exec/device.h"

namespace lucida::batch {

/// A `part` is a range of samples for merge_parts(), which is then what denoises them.
void check_part(const Params& params);

struct Limits {
  int samples = 1;
  double ms = kInfinity;

  Limits() = default;
  Limits(const render::Progressive& picture, const Params& params);

  /// Of the work, after so long. It is 1 or more once a limit is reached.
  double share(const render::Stats& stats, double spent_ms) const;
};

/// What the renderer is given. A part's samples stay as they are, with what the merge needs to denoise them.
Params sampling_params(Params params, bool part);
/// On a GPU, training the guiding cache and trying photons take as long as a small picture's few samples,
/// and under a denoiser they add little to objects in the open. This turns them off there, unless the user
/// has set them. A scene that comes with a camera keeps both; glass, point lights and suns keep photons.
Params without_costly_setup(Params params, const Device& device, const scene::Scene& scene, ivec2 size);
/// The finished picture is the samples as they were traced.
bool keeps_samples(const Params& params, bool part);
/// For a picture that keeps_samples(). `params` have had the scene's defaults.
SampleRecord record_samples(const Fingerprinter& fingerprinter, const Params& params, int samples);
/// What an EXR file of the picture holds besides its colour.
Layers layers_to_write(const render::Picture& picture, const Params& params, bool part);

}  // namespace lucida::batch
