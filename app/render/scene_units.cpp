#include "app/render/scene_units.h"

#include "app/base/file_bytes.h"
#include "app/scene/models.h"

namespace lucida::render {

double likely_metres_per_unit(const scene::Scene& scene, const Bounds& bounds) {
  bool known = false;
  bool printable = false;
  scene.models.for_each([&](Id<scene::Model> id, const scene::Model& model) {
    known |= model.metres_per_unit > 0 || (id.index == 0 && model.files.empty());
    printable |= id.index == 0 && extension_of(format_source(model)) == ".stl";
  });
  if (known || bounds.empty()) return scene::metres_per_unit(scene);
  const double size = max_component(bounds.extent());
  // Slicers take STL in millimetres. Of the rest, few models are larger than a house.
  if (printable && size > 3) return 0.001;
  return size <= 50 ? 1 : size <= 5000 ? 0.01 : 0.001;
}

}  // namespace lucida::render
