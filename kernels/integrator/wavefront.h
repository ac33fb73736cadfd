// The wavefront scheduler of both back ends (Laine, Karras and Aila 2013): all paths of a wave take each
// stage together. A GPU runs a few large waves at a time; on the CPU each core runs small ones.
#pragma once

#include <utility>

#include "kernels/accel/accelerator.h"
#include "kernels/integrator/wavefront_stages.h"

namespace lucida::kernels {

/// Where a stage's time is reported.
using StageTime = double BatchReport::*;

/// Takes a prepared wave from the camera to the film. A Launcher has:
///   launch(view, wave, count, stage)   calls the stage for each index below count
///   shade_queue(view, wave, bounce)    calls a ShadeStage for each entry of that queue
///   drain(view, wave, bounce)          true if no path is left; it may first take the last few to their ends
///   width(bounce, queue)               how many of that queue's rays to search at once
///   stream()                           where all this runs, in order
///   fork(), join(time)                 a stream for work that may overlap what follows, and the wait for it
///   finish(time)                       ends a stage
template <class Launcher>
void render_wave(Launcher& launcher, const RenderView& view, const Accelerator& accelerator, Wave wave,
                 const Film& film) {
  launcher.launch(view, wave, wave.batch.paths(), GenerateStage{});
  launcher.finish(&BatchReport::generate_ms);
  for (int bounce = 0; bounce <= view.settings.max_bounces; ++bounce) {
    BounceLengths* lengths = wave.lengths + bounce;
    if (launcher.drain(view, wave, bounce)) break;
    const bool from_camera = bounce == 0;
    const RayQueue rays{wave.current.rays,
                        &lengths->paths,
                        {wave.deferred, &lengths->deferred_paths},
                        launcher.width(bounce, &BounceLengths::paths)};
    accelerator.trace_closest(launcher.stream(), rays,
                              {from_camera ? view.camera_flags : view.bounce_flags, view.scene}, wave.hits,
                              from_camera ? RayOrder::kCoherent : RayOrder::kScattered);
    launcher.finish(&BatchReport::trace_ms);
    launcher.join(&BatchReport::shadow_ms);

    launcher.shade_queue(view, wave, bounce);
    launcher.finish(&BatchReport::shade_ms);

    // Late bounces are too few to fill a GPU, so shadow rays run beside the next bounce's rays.
    if (view.samples_lights() && bounce < view.settings.max_bounces) {
      const RayQueue shadows{wave.shadow_rays,
                             &lengths->shadows,
                             {wave.deferred_shadows, &lengths->deferred_shadows},
                             launcher.width(bounce, &BounceLengths::shadows)};
      accelerator.trace_shadows(launcher.fork(), shadows, {view.shadow_flags, view.scene},
                                {wave.shadow_lights, wave.radiance});
    }
    std::swap(wave.current, wave.next);
  }
  launcher.join(&BatchReport::shadow_ms);
  launcher.launch(view, wave, wave.batch.pixels, FilmStage{film});
  launcher.finish(&BatchReport::film_ms);
}

}  // namespace lucida::kernels
