// libFuzzer's entry to the reader of projects. What it accepts must also apply to a scene, and survive
// saving.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "app/base/file_bytes.h"
#include "app/project/project_file.h"
#include "app/scene/scene.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

/// With the names that the seed, tests/app/project/fixtures/version1.lucida, uses.
Scene small_scene() {
  Scene scene;
  const Mesh triangle{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .triangles = {{0, 1, 2}}};
  scene.meshes = {triangle, triangle};
  scene.materials.resize(2);
  scene.material_names = {"red cloth", "wood"};
  scene.instances = {{"chair", 0, 0}, {"chair", 1, 1}, {"panel", 0, 1}, {"panel", 0, 1}};
  scene.spheres.resize(1);
  scene.lights.resize(1);
  return scene;
}

std::optional<Document> parsed(std::string_view text) {
  try {
    return parse_project(text, "").document;
  } catch (const Error&) {
    return std::nullopt;  // a refusal is a right answer
  }
}

}  // namespace
}  // namespace lucida

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lucida;
  const std::optional<Document> document = parsed(as_text({data, size}));
  if (!document) return 0;
  static const Scene scene = small_scene();
  arrange(scene, document->edits);
  edit_warnings(scene, document->edits);
  const Document edits_alone{.edits = document->edits};
  if (parse_project(project_text(edits_alone, ""), "").document.edits != document->edits) std::abort();
  return 0;
}
