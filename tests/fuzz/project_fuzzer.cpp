// libFuzzer's entry to the reader of projects. What it accepts must also apply to a scene, and survive
// saving.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "app/base/file_bytes.h"
#include "app/project/inputs.h"
#include "app/project/project_file.h"
#include "kernels/core/error.h"
#include "tests/support/model_builder.h"

namespace lucida {
namespace {

/// With the names that the seeds in tests/app/project/fixtures use.
scene::Scene small_model() {
  test::ModelBuilder builder;
  builder.scene().materials.edit({0}).name = "wood";
  builder.scene().materials.edit({1}).name = "red cloth";
  const Id<scene::Node> chair = builder.group("chair");
  for (int i = 0; i < 2; ++i) builder.scene().nodes.edit(builder.square("wood", chair)).part = true;
  const Id<scene::Node> joint = builder.group("joint", chair);
  builder.slide(joint, {1, 0, 0});
  builder.square("panel");
  builder.skinned("panel", test::ModelBuilder::kRoot, chair, joint);
  builder.add({.name = "ball", .parent = joint, .content = scene::SphereInstance{.material = {0}}});
  builder.add({.name = "nodes[3]", .parent = test::ModelBuilder::kRoot, .content = scene::Light()});
  return builder.finish();
}

/// Every model that the document names is the small one, so that no file is read.
project::Document applied(project::Document document) {
  static const scene::Scene model = small_model();
  project::ModelLibrary library;
  for (const project::ModelLibrary::key_type& key : needed_models(document)) library[key] = model;
  rebuild_document(document, library);
  return document;
}

std::optional<project::Document> parsed(std::string_view text) {
  try {
    return project::parse_project(text, "").document;
  } catch (const Error&) {
    return std::nullopt;  // a refusal is a right answer
  }
}

}  // namespace
}  // namespace lucida

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lucida;
  const std::optional<project::Document> document = parsed(as_text({data, size}));
  if (!document) return 0;
  const project::Document first = applied(*document);
  const scene::PosedScene posed(first.scene, {0.5});
  posed.bounds();
  if (posed.subtree({}).size() != first.scene.nodes.size()) std::abort();
  project::Overrides overrides = describe(first);
  for (project::ModelEntry& entry : overrides.models) entry.source = "model.glb";
  const project::Document second =
      applied(project::parse_project(project_text({}, {}, overrides, ""), "").document);
  if (second.scene.nodes.size() != first.scene.nodes.size() && edit_warnings(first).empty()) std::abort();
  return 0;
}
