// All that decides a picture: what a project file holds, and what undo brings back.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/lab/registry.h"
#include "app/project/views.h"
#include "app/scene/scene.h"

namespace lucida::project {

struct Overrides;

/// The time to copy or compare it does not grow with the scene.
struct Document {
  /// The model that was opened: a path or "builtin:NAME".
  std::string source;
  std::string demo = lab::kPathTracer;
  Params params;
  /// The size to export at; 0 if unset.
  ivec2 size{0};
  /// In the order that a move takes them.
  std::vector<NamedView> views;
  /// The models with all their edits, once it is `loaded`: see load_document().
  scene::Scene scene;
  bool loaded = false;
  /// What the scene lacks. Until it is loaded, that is the added models and every edit; after that, the edits
  /// that fit nothing. Null if there is none.
  std::shared_ptr<const Overrides> pending;

  bool path_traced() const { return demo == lab::kPathTracer; }
  bool uses_scene() const { return lab::uses_scene(demo); }
  bool same_scene(const Document& other) const { return scene == other.scene && pending == other.pending; }
  /// Of the parameters only the user's values count, since the rest follow from the scene.
  bool operator==(const Document&) const = default;
};

// These two are for a document that is not yet loaded, as --add and --up are.

void add_source(Document& document, const std::string& source);
/// Of the model that was opened.
void set_source_up(Document& document, scene::Axis up);

/// The axis that a look takes to be up in a file whose format does not say: Z for STL, as printers have it.
std::optional<scene::Axis> usual_up(const std::string& source, const Params& params);

/// A line for each edit that fits nothing in the loaded scene, or went to another name.
const std::vector<std::string>& edit_warnings(const Document& document);
/// Drops the edits that fit nothing, and accepts those that went to another name, so no warning is left.
void forget_misfits(Document& document);

}  // namespace lucida::project
