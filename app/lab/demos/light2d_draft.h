// The 2D scene that a user is editing: the selection, and keeping in step with the parameters.
#pragma once

#include <utility>

#include "app/lab/demos/light2d_file.h"

namespace lucida::lab::light2d {

class Draft {
 public:
  /// Takes up changes to the parameters. A newly chosen preset or file replaces the edits.
  void follow(Params& params);
  const Scene& scene() const { return scene_; }

  /// Stores `edited` in light2d.scene. If it is no valid scene, sets `problem` and returns false instead.
  bool commit(Params& params, const Scene& edited);

  /// Appends an object, and selects it.
  void add(Params& params, Form form, Kind kind, vec2 position);
  void remove_selected(Params& params);
  /// The first shape of the object that a shape is part of, and the one after its last.
  std::pair<int, int> object_of(int shape) const;

  /// The index of a shape, or -1.
  int selected = -1;
  /// Why the last action failed.
  std::string problem;

 private:
  void store(Params& params, const Scene& scene);

  Scene scene_;
  /// The parameters that scene_ came from.
  std::string preset_, file_, text_;
};

}  // namespace lucida::lab::light2d
