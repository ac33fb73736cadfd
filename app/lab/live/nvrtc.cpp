#include "app/lab/live/nvrtc.h"

#include <thread>

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include "app/base/child_process.h"
#include "app/base/wording.h"
#include "app/lab/live/examples.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

/// One of the library's functions, with the type that its header declares.
#define LUCIDA_NVRTC(name) reinterpret_cast<decltype(&name)>(nvrtc_symbol(#name))

namespace lucida::lab::live {
namespace {

namespace fs = std::filesystem;

void* nvrtc_symbol(const char* name) {
  const int major = CUDART_VERSION / 1000;
  void* library = dlopen(formatted("libnvrtc.so.{}", major).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* found = library != nullptr ? dlsym(library, name) : nullptr;
  if (found == nullptr)
    throw Error(formatted("kernels are compiled by NVRTC, of CUDA {}, which could not be loaded: {}", major,
                          dlerror()));
  return found;
}

/// Where NVRTC is installed, and with luck CUDA's headers and tools.
fs::path toolkit_folder() {
  Dl_info library{};
  dladdr(nvrtc_symbol("nvrtcVersion"), &library);
  return fs::absolute(library.dli_fname).lexically_normal().parent_path().parent_path();
}

void check_nvrtc(nvrtcResult result) {
  if (result != NVRTC_SUCCESS)
    throw Error(formatted("NVRTC failed: {}", LUCIDA_NVRTC(nvrtcGetErrorString)(result)));
}

/// NVRTC has the functions of these headers built in, but not the headers, which files for nvcc include.
std::vector<std::pair<std::string, std::string>> built_in_headers() {
  // The types are those of the toolkit's own headers, and the limits are no macros, since those define them
  // too.
  constexpr const char* kNames = R"(#pragma once
typedef signed char int8_t; typedef short int16_t; typedef int int32_t; typedef long long int64_t;
typedef unsigned char uint8_t; typedef unsigned short uint16_t; typedef unsigned uint32_t, uint;
typedef unsigned long long uint64_t, uintptr_t;
namespace std { using ::size_t, ::ptrdiff_t, ::uintptr_t, ::int8_t, ::int16_t, ::int32_t, ::int64_t,
  ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::printf, ::abs, ::fabs, ::fma, ::fmin, ::fmax, ::sqrt, ::pow,
  ::exp, ::log, ::sin, ::cos, ::floor, ::ceil; }
#ifndef INT_MAX
constexpr int INT_MAX = 2147483647, INT_MIN = -INT_MAX - 1;
constexpr unsigned UINT_MAX = 4294967295U;
#endif
#ifndef FLT_MAX
constexpr float FLT_MAX = 3.40282347e+38F, FLT_MIN = 1.17549435e-38F, FLT_EPSILON = 1.19209290e-7F;
#endif
#ifndef INFINITY
constexpr float INFINITY = __builtin_bit_cast(float, 0x7f800000), NAN = __builtin_bit_cast(float, 0x7fc00000);
#endif
#ifndef M_PI
constexpr double M_PI = 3.14159265358979323846;
#endif
)";
  std::vector<std::pair<std::string, std::string>> headers = {{"lucida/c_names.h", kNames}};
  for (const char* name : {"cuda.h", "cuda_runtime.h", "device_launch_parameters.h", "assert.h", "cassert",
                           "float.h", "cfloat", "limits.h", "climits", "math.h", "cmath", "stddef.h",
                           "cstddef", "stdint.h", "cstdint", "stdio.h", "cstdio", "stdlib.h", "cstdlib"})
    headers.emplace_back(name, "#include <lucida/c_names.h>\n");
  for (const auto& [name, text] : picture_headers()) headers.emplace_back(name, text);
  return headers;
}

template <class Text>
Text output_of(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, std::size_t*),
               nvrtcResult (*get)(nvrtcProgram, char*)) {
  std::size_t size = 0;
  check_nvrtc(get_size(program, &size));
  Text text(size, 0);
  check_nvrtc(get(program, reinterpret_cast<char*>(text.data())));
  if (std::is_same_v<Text, std::string> && size > 0) text.pop_back();
  return text;
}

}  // namespace

Message answer_compile(const Message& request) {
  const std::string text = request.fields.at("text");
  const std::string entry = request.fields.at("entry");
  const std::vector<std::pair<std::string, std::string>> headers = built_in_headers();
  std::vector<const char*> names;
  std::vector<const char*> contents;
  for (const auto& [name, content] : headers) {
    names.push_back(name.c_str());
    contents.push_back(content.c_str());
  }
  nvrtcProgram program = nullptr;
  check_nvrtc(LUCIDA_NVRTC(nvrtcCreateProgram)(&program, text.c_str(), kCompiledName.data(),
                                               static_cast<int>(names.size()), contents.data(),
                                               names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(
      &program, LUCIDA_NVRTC(nvrtcDestroyProgram));
  check_nvrtc(LUCIDA_NVRTC(nvrtcAddNameExpression)(program, entry.c_str()));

  // Headers beside the file are found from here.
  fs::current_path(request.fields.at("folder").get<std::string>());
  // The cache would open the GPU, and keeps no report of ptxas.
  std::vector<std::string> options = {
      formatted("-arch=sm_{}", request.fields.at("architecture").get<int>()),
      "-std=c++20",
      "--device-int128",
      "--no-cache",
      "--generate-line-info",
      "--ptxas-options=-v",
      "--brief-diagnostics=true",
  };
  const fs::path toolkit = toolkit_folder();
  for (const char* folder :
       {"targets/x86_64-linux/include", "targets/x86_64-linux/include/cccl", "include", "include/cccl"})
    options.push_back("-I" + (toolkit / folder).string());
  std::vector<const char*> words;
  words.reserve(options.size());
  for (const std::string& option : options) words.push_back(option.c_str());
  const nvrtcResult result =
      LUCIDA_NVRTC(nvrtcCompileProgram)(program, static_cast<int>(words.size()), words.data());

  const auto log =
      output_of<std::string>(program, LUCIDA_NVRTC(nvrtcGetProgramLogSize), LUCIDA_NVRTC(nvrtcGetProgramLog));
  if (result != NVRTC_SUCCESS && result != NVRTC_ERROR_COMPILATION && !log.empty())
    throw Error(without_controls(log));
  Message reply{{{"log", log}}};
  if (result == NVRTC_ERROR_COMPILATION) return reply;
  check_nvrtc(result);
  const char* symbol = nullptr;
  check_nvrtc(LUCIDA_NVRTC(nvrtcGetLoweredName)(program, entry.c_str(), &symbol));
  reply.fields["entry"] = symbol;
  reply.fields["ptx"] =
      output_of<std::string>(program, LUCIDA_NVRTC(nvrtcGetPTXSize), LUCIDA_NVRTC(nvrtcGetPTX));
  reply.blobs = {output_of<Bytes>(program, LUCIDA_NVRTC(nvrtcGetCUBINSize), LUCIDA_NVRTC(nvrtcGetCUBIN))};
  return reply;
}

Message answer_disassemble(const Message& request) {
  const fs::path beside_nvrtc = toolkit_folder() / "bin/nvdisasm";
  const Descriptor cubin = memory_file(request.blobs.at(0));
  const Descriptor listing = memory_file();
  try {
    ChildProcess tool(
        {fs::exists(beside_nvrtc) ? beside_nvrtc.string() : "nvdisasm", "--print-code", "/dev/stdin"},
        {cubin.number(), listing.number(), listing.number()});
    while (!tool.poll()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    if (tool.poll() != 0) throw Error(without_controls(std::string(as_text(contents_of(listing)))));
  } catch (const std::system_error& error) {
    throw Error(formatted("{}. SASS needs that program of the CUDA toolkit on the PATH", error.what()));
  }
  return {{{"sass", std::string(as_text(contents_of(listing)))}}};
}

}  // namespace lucida::lab::live
