#include "app/base/builders.h"
#include "app/lab/registry.h"

namespace lucida {

const std::vector<ParamSpec>& common_params() {
  using enum Invalidates;
  static const std::vector<ParamSpec> specs = {
      flagged("--spp", invalidating(kNothing, whole_param("render.spp", "Sample limit", 1024, 1, 1 << 24,
                                                          "Stop after this many samples a pixel."))),
      flagged("--seconds",
              invalidating(kNothing,
                           number_param("render.seconds", "Time limit", 0, 0, 1e7,
                                        "Stop after this many seconds of rendering; 0 sets no limit."))),
      {.key = "render.seed",
       .label = "Seed",
       .type = ParamType::kInt,
       .default_value = std::int64_t{0},
       .min = 0,
       .max = 0xffffffffU,
       .help = "Selects the random numbers. The same seed traces the same paths.",
       .flag = "--seed"},

      flagged("--exposure",
              invalidating(kDisplay, number_param("view.exposure", "Exposure", 0, -16, 16,
                                                  "Brightens or darkens the picture, in stops. EXR and PFM "
                                                  "files are not affected."))),
      invalidating(kDisplay, switch_param("view.auto_exposure", "Auto exposure", false,
                                          "Brings the picture's typical luminance to middle grey; "
                                          "view.exposure is added to that.")),
      invalidating(kDisplay, number_param("view.temperature", "Temperature", 6500, 2000, 15000,
                                          "The light that is to look white, in kelvins: 2856 is a tungsten "
                                          "lamp, 6500 changes nothing, and more warms the picture.")),
      invalidating(kDisplay, number_param("view.tint", "Tint", 0, -100, 100,
                                          "Positive takes a green cast away, negative a magenta one; 30 is "
                                          "a Duv of 0.01.")),
      flagged("--tone-map",
              invalidating(kDisplay, choice_param("view.tone_map", "Tone map", "neutral",
                                                  {"neutral", "agx", "aces", "linear"},
                                                  "The curve from radiance to the screen: Khronos PBR "
                                                  "Neutral, AgX, ACES, or none."))),

      invalidating(kDisplay, switch_param("window.host_copy", "Force host copy", false,
                                          "Copies a GPU's frames through host memory even where CUDA-OpenGL "
                                          "interop works.")),
      invalidating(kNothing, switch_param("window.vsync", "Vertical sync", true,
                                          "Draws the window in step with the monitor.")),
      invalidating(kNothing, whole_param("bench.runs", "Timed runs", 9, 1, 1000,
                                         "Timed runs of each variant, after one that warms up. The median is "
                                         "reported.")),
  };
  return specs;
}

}  // namespace lucida
