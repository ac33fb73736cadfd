// What the editor's sections and its overlay share: the scene as edited, the selection, and the commands on
// it.
#pragma once

#include <functional>
#include <memory>

#include "app/project/edited_scene.h"
#include "app/render/settings.h"
#include "app/viewer/editor/geometry/picker.h"

namespace lucida::edit {

struct Selection {
  enum class Kind { kNothing, kObject, kLight };

  Kind kind = Kind::kNothing;
  u32 index = 0;
  /// Of an object: the one whose material is shown.
  u32 part = 0;

  bool is_object() const { return kind == Kind::kObject; }
  bool is_light() const { return kind == Kind::kLight; }
  bool same_thing(const Selection& other) const { return kind == other.kind && index == other.index; }
  bool operator==(const Selection&) const = default;
};

class Stage {
 public:
  /// The selection outlasts a reload of the same source.
  void bind(std::shared_ptr<const Scene> scene, SceneEdits& edits, Params& params);
  /// Takes in what undo has done to the edits. False without a scene, when nothing else may be called.
  bool refresh();

  const std::shared_ptr<const Scene>& scene() const { return scene_; }
  const EditedScene& edited() const { return *edited_; }
  Params& params() const { return *params_; }
  void change(const std::function<void(EditedScene&)>& edit);
  /// Brings the value into the parameter's range.
  void set_param(Param param, const ParamValue& value) const;

  /// These are worked out when they are first needed after a change.
  const std::vector<Light>& lights();
  const std::vector<std::string>& warnings();
  /// How many parts of objects share one of the file's materials.
  u32 users_of(u32 material);

  Projection view() const;
  /// In scene units: what a pixel spans where the camera looks.
  double length_step() const { return view().pixel_size(view().depth(view().target())); }
  void set_picture_size(dvec2 size) { picture_size_ = size; }
  Selection object_at(dvec2 pixel);
  /// On an object or the ground.
  std::optional<dvec3> surface_at(dvec2 pixel);

  const Selection& selection() const { return selection_; }
  void select(Selection selection);
  /// How often something has been selected.
  u64 selections() const { return selections_; }
  /// Of the selected object, in its own coordinates and from those to the world.
  const Bounds& selected_bounds();
  vec3 selected_pivot();
  glm::mat4 selected_transform() { return edited_->transform(selection_.index, selected_pivot()); }

  /// Where the axis of the selected spot or sun meets a surface, or else passes what the camera looks at.
  std::optional<dvec3> selected_aim();

  bool is_hidden(const Selection& thing);
  void toggle_hidden(const Selection& thing);
  void remove_selection();
  void frame_selection();
  /// False if there is only background there.
  bool focus_at(dvec2 pixel);
  void add_light(Light::Kind kind);

 private:
  struct Derived {
    std::optional<Arrangement> arrangement;
    std::optional<std::vector<Light>> lights;
    std::optional<std::vector<std::string>> warnings;
    std::vector<u32> users;
    /// A light, and how far its axis runs before it meets a surface.
    std::optional<std::pair<u32, double>> reach;
  };

  void edits_changed();
  const Arrangement& arrangement();
  const Picker& picker();
  /// To an object or the ground; infinite if the ray meets neither.
  double distance_along(const Line& ray);

  std::shared_ptr<const Scene> scene_;
  SceneEdits* edits_ = nullptr;
  Params* params_ = nullptr;
  std::optional<EditedScene> edited_;
  std::optional<Picker> picker_;
  Derived derived_;
  dvec2 picture_size_{1280, 720};
  Selection selection_;
  u64 selections_ = 0;
  u32 bounded_object_ = kNone;
  Bounds bounds_;
};

}  // namespace lucida::edit
