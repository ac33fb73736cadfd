#include "kernels/denoise/open_image_denoise.h"

#include <algorithm>
#include <string>

#include <OpenImageDenoise/oidn.h>
#include <dlfcn.h>
#include <glm/gtc/packing.hpp>

#include "kernels/denoise/denoiser.h"
#include "kernels/exec/parallel.h"

/// One of the library's functions, with the type that its header declares.
#define LUCIDA_OIDN(name) reinterpret_cast<decltype(&name)>(symbol(library_, #name))

namespace lucida::kernels {
namespace {

/// Larger pictures are worked on in tiles.
constexpr int kScratchMegabytes = 512;

void* symbol(void* library, const char* name) {
  void* found = dlsym(library, name);
  if (found == nullptr) throw Error(std::string("the installed Open Image Denoise lacks ") + name);
  return found;
}

struct Input {
  vec3 color;
  /// Half floats.
  glm::u16vec3 albedo;
  glm::u16vec3 normal;
};

Input input_of(vec4 pixel, const Aovs& aov) {
  // Lamps and the background have no albedo, so their own colours tell of their detail.
  const vec3 emitted = glm::max(aov.emitted, 0.0F);
  return {glm::max(vec3(pixel), 0.0F),
          glm::packHalf(glm::clamp(aov.albedo + emitted / (1.0F + emitted), 0.0F, 1.0F)),
          glm::packHalf(glm::clamp(aov.normal, -1.0F, 1.0F))};
}

/// Reads the AOVs a run at a time, as they take three times the film's memory. Returns whether any pixel is
/// a shadow.
bool gather(const Device& device, const FilmView& film, const std::vector<vec4>& pixels,
            std::vector<Input>& inputs) {
  constexpr std::size_t kRun = 1 << 20;
  bool shadows = false;
  for (std::size_t first = 0; first < pixels.size(); first += kRun) {
    const std::size_t count = std::min(kRun, pixels.size() - first);
    const std::vector<Aovs> aovs = download(device, View<const Aovs>{&film.aovs[first], count});
    const FilmView run{{&pixels[first], count}, {aovs.data(), count}, {}, film.transparent};
    parallel_for(count, [&](std::size_t i) { inputs[first + i] = input_of(run.pixels[i], aovs[i]); });
    for (std::size_t i = 0; i < count && film.transparent && !shadows; ++i) shadows = run.is_shadow(i);
  }
  return shadows;
}

bool report(void* progress, double share) {
  try {
    static_cast<Progress*>(progress)->report(static_cast<float>(share));
  } catch (const Cancelled&) {
    return false;
  }
  return true;
}

}  // namespace

OpenImageDenoise::OpenImageDenoise(const char* library) : library_(dlopen(library, RTLD_NOW | RTLD_LOCAL)) {
  if (library_ == nullptr) {
    throw Error(std::string("Open Image Denoise could not be loaded (") + dlerror() +
                "): install version 2 of it, or choose the fast denoiser");
  }
}

Buffer<vec4> OpenImageDenoise::run(const Device& device, const FilmView& film, Progress* progress) const {
  if (progress != nullptr) progress->report(0);
  std::vector<vec4> pixels = download(device, film.pixels);
  std::vector<Input> inputs(pixels.size());
  if (gather(device, film, pixels, inputs)) {
    // The network leaves alpha alone, and would lay a faint haze over the open ground if it were given it.
    Denoiser denoiser;
    copy(device, View<vec4>{pixels.data(), pixels.size()}, denoiser.run(device, film));
    device.synchronize();
  }

  {
    const std::unique_ptr<OIDNDeviceImpl, void (*)(OIDNDevice)> cpu(
        LUCIDA_OIDN(oidnNewDevice)(OIDN_DEVICE_TYPE_CPU), LUCIDA_OIDN(oidnReleaseDevice));
    const auto check = [&] {
      const char* message = nullptr;
      const OIDNError error = LUCIDA_OIDN(oidnGetDeviceError)(cpu.get(), &message);
      if (error == OIDN_ERROR_CANCELLED) throw Cancelled();
      if (error != OIDN_ERROR_NONE)
        throw Error(std::string("Open Image Denoise failed: ") +
                    (message != nullptr ? message : "no reason given"));
    };
    check();
    // It would otherwise pin threads that the renderer uses too.
    LUCIDA_OIDN(oidnSetDeviceBool)(cpu.get(), "setAffinity", false);
    LUCIDA_OIDN(oidnCommitDevice)(cpu.get());
    const std::unique_ptr<OIDNFilterImpl, void (*)(OIDNFilter)> filter(
        LUCIDA_OIDN(oidnNewFilter)(cpu.get(), "RT"), LUCIDA_OIDN(oidnReleaseFilter));
    check();
    const auto bind = [&](const char* name, void* first, OIDNFormat format, std::size_t stride) {
      LUCIDA_OIDN(oidnSetSharedFilterImage)(filter.get(), name, first, format, film.size.x, film.size.y, 0,
                                            stride, 0);
    };
    bind("color", &inputs[0].color, OIDN_FORMAT_FLOAT3, sizeof(Input));
    bind("albedo", &inputs[0].albedo, OIDN_FORMAT_HALF3, sizeof(Input));
    bind("normal", &inputs[0].normal, OIDN_FORMAT_HALF3, sizeof(Input));
    bind("output", pixels.data(), OIDN_FORMAT_FLOAT3, sizeof(vec4));
    LUCIDA_OIDN(oidnSetFilterBool)(filter.get(), "hdr", true);
    LUCIDA_OIDN(oidnSetFilterInt)(filter.get(), "maxMemoryMB", kScratchMegabytes);
    if (progress != nullptr)
      LUCIDA_OIDN(oidnSetFilterProgressMonitorFunction)(filter.get(), report, progress);
    LUCIDA_OIDN(oidnCommitFilter)(filter.get());
    LUCIDA_OIDN(oidnExecuteFilter)(filter.get());
    check();
  }

  // A black or clear background stays exactly so.
  parallel_for(pixels.size(), [&](std::size_t i) {
    if (inputs[i].color == vec3(0) && inputs[i].albedo == glm::u16vec3(0)) pixels[i] = {0, 0, 0, pixels[i].w};
  });
  inputs = std::vector<Input>();
  return {device, pixels};
}

}  // namespace lucida::kernels
