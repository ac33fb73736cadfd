// A model's file, up axis and clip, and what the opened file offers to choose from: cameras and variants.
#pragma once

#include "app/viewer/editor/context.h"

namespace lucida::viewer::edit {

constexpr std::array<std::pair<const char*, scene::Axis>, 3> kUpAxes = {
    {{"X", scene::Axis::kX}, {"Y", scene::Axis::kY}, {"Z", scene::Axis::kZ}}};
constexpr const char* kUpAxisHelp = "The axis that points up in the model's file.";
constexpr const char* kDropHelp =
    "Moves the selection, or the only model, up or down until it stands on the floor. (End)";

void draw_model(EditorContext& context, Id<scene::Model> id);

// Each draws nothing if there is no such choice.

/// A row of a Form.
void draw_camera_choice(EditorContext& context);
void draw_variant_choice(EditorContext& context);

/// What selects each of the model's clips: its name, or its number if the name would select another.
std::vector<std::string> clip_choices(const scene::Model& model);
/// How a list shows one of those.
std::string clip_label(const std::string& choice);

}  // namespace lucida::viewer::edit
