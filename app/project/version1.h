// Projects of version 1, whose edits name the objects of a flattened scene, and their way into the scene
// graph.
#pragma once

#include <map>

#include <nlohmann/json_fwd.hpp>

#include "app/project/overrides.h"

namespace lucida::project {

struct JsonValue;
class UnknownKeys;

struct Version1 {
  struct Part {
    std::optional<Reference> material;
    std::optional<Changes> own;
  };
  /// A sphere, or meshes that follow each other in the file and have one name and one transform. Its pose
  /// acts along the world's axes, and on no other object.
  struct Object {
    Reference reference;
    scene::Pose pose;
    /// In its meshes' coordinates, which are the world's for skinned ones. Unset, it is their centre.
    std::optional<glm::dvec3> pivot;
    bool hidden = false;
    std::map<u32, Part> parts;
  };
  /// In the world's coordinates. Its changes may have the key "hidden".
  struct Lamp {
    Reference reference;
    Changes changes;
    bool removed = false;
  };

  std::vector<Object> objects;
  std::vector<MaterialEdit> materials;
  std::vector<Lamp> lights;
  std::vector<Lamp> added_lights;
  /// Held back until the model is known to have no animation, which it would blur.
  std::optional<double> shutter;

  bool empty() const {
    return objects.empty() && materials.empty() && lights.empty() && added_lights.empty();
  }
};

/// Takes the edits out of a project whose source and parameters are in `document`. Null if nothing in it
/// means anything else in version 2.
std::shared_ptr<const Version1> read_version1(JsonValue& root, UnknownKeys& unknown, Document& document);
void write_version1(const Version1& edits, nlohmann::ordered_json& root);
/// Byte for byte as release 0.1 wrote a project of these edits alone.
std::string version1_text(const Version1& edits);
/// Null unless the document was read from version 1, and has edits from there.
const Version1* version1_edits(const Document& document);

/// Edits the opened model, which is as it was read, to give the same picture. What fits nothing goes to
/// `misfits`.
void migrate(const Version1& edits, scene::Scene& scene, Params& params, Overrides& misfits);

}  // namespace lucida::project
