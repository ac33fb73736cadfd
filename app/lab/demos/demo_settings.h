// The parameters of the lab's demos, which their diagrams read too. Each demo's file declares its fields.
#pragma once

#include <string>

#include "app/base/field.h"
#include "app/lab/demos/light2d_presets.h"
#include "kernels/lab/light2d/tracer.h"

namespace lucida::lab {

/// More elements than any memory holds.
constexpr double kLongest = 0x1p40;

struct VectorAddSettings {
  std::size_t length = 1 << 25;
  unsigned block = 256;
  unsigned blocks = 0;

  static const Fields<VectorAddSettings>& fields();
};

struct ReductionSettings {
  std::size_t length = 1 << 26;
  unsigned block = 256;
  unsigned blocks = 0;

  static const Fields<ReductionSettings>& fields();
};

struct DotSettings {
  std::size_t length = 33UL * 1024;
  unsigned block = 256;
  unsigned blocks = 0;

  static const Fields<DotSettings>& fields();
};

struct MemorySettings {
  std::size_t length = 1 << 25;
  int offset = 1;
  int stride = 8;
  std::size_t width = 8192;
  std::size_t height = 4096;
  std::size_t readers = 1 << 22;

  static const Fields<MemorySettings>& fields();
};

struct WarpSettings {
  std::size_t length = 1 << 22;
  u32 paths = 8;
  u32 rounds = 1024;
  u32 repeats = 32;

  static const Fields<WarpSettings>& fields();
};

struct UnrollSettings {
  std::size_t length = 1 << 25;
  unsigned block = 256;
  float alpha = 2.5F;
  float beta = -0.75F;

  static const Fields<UnrollSettings>& fields();
};

struct BitmapSettings {
  bool barrier = true;
  int period = 128;

  static const Fields<BitmapSettings>& fields();
};

struct SpheresSettings {
  enum class Memory { kGlobal, kConstant, kShared };

  int count = 20;
  Memory memory = Memory::kConstant;

  static const Fields<SpheresSettings>& fields();
};

struct RecursionSettings {
  int levels = 20;
  u32 input = 5;
  int thread_levels = 7;

  static const Fields<RecursionSettings>& fields();
};

struct Light2dSettings {
  std::string preset = light2d::presets().front().name;
  std::string file;
  std::string scene;
  light2d::Split split = light2d::Split::kTree;
  int depth = 6;
  bool supersample = true;
  std::size_t queue_mb = 512;
  int bench_size = 0;
  int bench_samples = 255;

  static const Fields<Light2dSettings>& fields();
};

}  // namespace lucida::lab
