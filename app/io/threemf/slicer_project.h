// What PrusaSlicer, Bambu Studio and their forks keep beside the model: names, the filaments' colours, and
// which volumes are printed with which.
#pragma once

#include "app/io/zip/archive.h"

namespace lucida::io::threemf {

/// A part of an object: for Bambu Studio one of its components, and for PrusaSlicer a run of its triangles.
struct Volume {
  std::string name;
  /// From 1; 0 leaves it to the object.
  u32 extruder = 0;
  /// False for modifiers, support blockers and negative volumes.
  bool printed = true;
  u32 last_triangle = 0;
};

struct SlicerObject {
  std::string name;
  u32 extruder = 0;
  /// In the order of the components, each with the id of its object.
  std::vector<std::pair<u32, Volume>> components;
  /// By first triangle.
  std::map<u32, Volume> runs;
};

struct SlicerProject {
  /// Linear, by extruder from the first.
  std::vector<vec4> filaments;
  /// By the id of an object in the root model part.
  std::map<u32, SlicerObject> objects;
};

/// Empty for a package that no slicer wrote. Broken settings are a warning in `asset`.
SlicerProject read_slicer_project(const zip::Archive& package, Loading& loading, Asset& asset);

}  // namespace lucida::io::threemf
