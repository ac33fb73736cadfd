// What the Edit menu, the outliner's menu and the buttons do to the selected nodes. Each is one undo step.
#pragma once

#include "app/viewer/editor/context.h"
#include "app/viewer/widgets/command.h"

namespace lucida::edit {

/// Those of the Edit menu that select or change nodes, with their keys.
std::vector<Command> selection_commands(EditorContext& context);

void select_parent(EditorContext& context);
/// Shows them all if the active node is hidden, and else hides them all.
void toggle_hidden(EditorContext& context);
void delete_selection(EditorContext& context);
/// No parent is the top of the scene. One that cannot take them is reported.
void reparent(EditorContext& context, NodeSpan nodes, Id<Node> parent);

/// That of the active node, or the only one if nothing is selected; else none.
Id<Model> current_model(const EditorContext& context);
/// The node is a model's root, or a copy of it.
bool is_model_root(const Scene& scene, Id<Node> node);
void turn_up(EditorContext& context, Id<Model> model, Axis up);
/// The selection, or the only model if nothing is selected.
void drop_selection_to_floor(EditorContext& context);
/// Placed for the view, and selected, once the renderer has said what is there.
void add_suggested_light(EditorContext& context, Light::Kind kind);

}  // namespace lucida::edit
