// A finished picture with its layers, which no later render changes.
#pragma once

#include "app/batch/outputs.h"
#include "app/python/core/frame_memory.h"

namespace lucida::python {

/// A renderer's frames share one, so that developing them allocates nothing.
struct Darkroom {
  std::mutex mutex;
  kernels::Resolver resolver;
};

/// Any thread may use it.
struct Frame {
  /// With the defaults that its scene gave it.
  project::Document document;
  /// Its samples are a range of a picture's.
  bool part = false;
  render::Stats stats;
  /// Those that the noise threshold made needless count too, so that they leave no gap in a merge.
  int covered_samples = 0;
  std::map<std::string, Layer> layers;

  /// What its files are made from. Its pixels are in `film`, and its AOVs, if any file needs them, in `aovs`.
  render::Picture picture;
  Layer film;
  Layer aovs;
  std::shared_ptr<const batch::Compositing> compositing;
  std::shared_ptr<Darkroom> darkroom;

  /// As `lucida render` would write it.
  void save(const std::filesystem::path& path) const;
  /// As a PNG file shows it.
  Layer developed() const;
  /// With no settings in it.
  Bytes png() const;
};

}  // namespace lucida::python
