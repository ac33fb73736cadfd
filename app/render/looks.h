// Looks: whole set-ups of framing, light, ground and background, as defaults that the user's values outrank.
#pragma once

#include <utility>
#include <vector>

#include "app/render/settings.h"
#include "app/scene/posed_scene.h"

namespace lucida::render {

using ParamValues = std::vector<std::pair<Param, ParamValue>>;

/// All that the user has said and that a look's defaults depend on, but for the camera.
struct LookChoice {
  Look look = Look::kNone;
  /// A backdrop would hide the user's background, and perhaps the sun of the user's environment.
  bool drops_backdrop = false;

  bool operator==(const LookChoice&) const = default;
};
LookChoice look_choice(const Params& params);

/// Chooses the look, and drops the user's values that would hide it.
void choose_look(Look look, Params& params);

/// The scene was built around its camera, as a room or a set with its own lights is. A look keeps that
/// camera, and the product look keeps all.
bool is_staged(const scene::PosedScene& posed);

/// The last part of apply_scene_defaults().
void apply_look(const scene::PosedScene& posed, float aspect, Params& params);
/// Call when the camera has moved. A look's own environment keeps its place beside the camera, so that every
/// side is lit alike and no rim light ends up mirrored in the floor.
void turn_lights_to_camera(Params& params);

}  // namespace lucida::render
