#include "kernels/denoise/oidn_library.h"

#include <memory>
#include <string>
#include <vector>

#include <OpenImageDenoise/oidn.h>
#include <dlfcn.h>
#include <glm/gtc/packing.hpp>
#include <link.h>

#include "kernels/denoise/network_features.h"
#include "kernels/exec/parallel.h"

/// One of the library's functions, with the type that its header declares.
#define LUCIDA_OIDN(name) reinterpret_cast<decltype(&name)>(symbol(library_, #name))

namespace lucida::kernels {
namespace {

/// Larger pictures are worked on in tiles.
constexpr int kScratchMegabytes = 512;

void* symbol(void* library, const char* name) {
  void* found = dlsym(library, name);
  if (found == nullptr)
    throw Error(std::string("the installed Open Image Denoise lacks ") + name +
                ": install version 2.5 of it, or choose the fast denoiser");
  return found;
}

struct Input {
  vec3 color;
  /// Half floats.
  glm::u16vec3 albedo;
  glm::u16vec3 normal;
};

bool report(void* progress, double share) {
  try {
    static_cast<Progress*>(progress)->report(static_cast<float>(share));
  } catch (const Cancelled&) {
    return false;
  }
  return true;
}

}  // namespace

OidnLibrary::OidnLibrary(const char* name) : library_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {
  if (library_ == nullptr) {
    throw Error(std::string("Open Image Denoise could not be loaded (") + dlerror() +
                "): install version 2.5 of it, or choose the fast denoiser");
  }
}

std::span<const std::byte> OidnLibrary::weights() const {
  const void* first = symbol(library_, "_ZN4oidn5blobs7weights14rt_hdr_alb_nrmE");
  Dl_info info{};
  void* entry = nullptr;
  if (dladdr1(first, &info, &entry, RTLD_DL_SYMENT) == 0 || entry == nullptr)
    throw Error("the installed Open Image Denoise does not give the size of its weights");
  return {static_cast<const std::byte*>(first), static_cast<const ElfW(Sym)*>(entry)->st_size};
}

void OidnLibrary::run(const FilmView& film, View<const vec4> alpha, View<vec4> picture,
                      Progress* progress) const {
  std::vector<Input> inputs(film.pixels.size);
  parallel_for(inputs.size(), [&](std::size_t i) {
    inputs[i] = {unet::color_feature(film.pixels[i]), glm::packHalf(unet::albedo_feature(film.aovs[i])),
                 glm::packHalf(unet::normal_feature(film.aovs[i]))};
  });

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
  bind("output", picture.data, OIDN_FORMAT_FLOAT3, sizeof(vec4));
  LUCIDA_OIDN(oidnSetFilterBool)(filter.get(), "hdr", true);
  LUCIDA_OIDN(oidnSetFilterInt)(filter.get(), "quality", OIDN_QUALITY_HIGH);
  LUCIDA_OIDN(oidnSetFilterInt)(filter.get(), "maxMemoryMB", kScratchMegabytes);
  if (progress != nullptr) LUCIDA_OIDN(oidnSetFilterProgressMonitorFunction)(filter.get(), report, progress);
  LUCIDA_OIDN(oidnCommitFilter)(filter.get());
  LUCIDA_OIDN(oidnExecuteFilter)(filter.get());
  check();

  parallel_for(inputs.size(), [&](std::size_t i) {
    picture[i] = {unet::is_blank(film.pixels[i], film.aovs[i]) ? vec3(0) : vec3(picture[i]), alpha[i].w};
  });
}

}  // namespace lucida::kernels
