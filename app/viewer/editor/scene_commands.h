// What the Edit menu, the outliner's menu and the buttons do to the selected nodes. Each is one undo step.
#pragma once

#include "app/viewer/editor/context.h"
#include "app/viewer/widgets/command.h"

namespace lucida::viewer::edit {

/// Those of the Edit menu that select or change nodes, with their keys.
std::vector<Command> selection_commands(EditorContext& context);

void select_parent(EditorContext& context);
/// Shows them all if the active node is hidden, and else hides them all.
void toggle_hidden(EditorContext& context);
void delete_selection(EditorContext& context);
/// No parent is the top of the scene. One that cannot take them is reported.
void reparent(EditorContext& context, scene::NodeSpan nodes, Id<scene::Node> parent);

/// That of the active node, or the only one if nothing is selected; else none.
Id<scene::Model> current_model(const EditorContext& context);
/// The node is a model's root, or a copy of it.
bool is_model_root(const scene::Scene& scene, Id<scene::Node> node);
void turn_up(EditorContext& context, Id<scene::Model> model, scene::Axis up);
/// The selection, or the only model if nothing is selected.
void drop_selection_to_floor(EditorContext& context);
/// On the floor, clear of all else and to its right as the camera sees it.
void put_selection_beside(EditorContext& context);

}  // namespace lucida::viewer::edit
