#include "app/batch/fingerprint.h"

#include <algorithm>

#include <zlib.h>

#include "app/base/file_bytes.h"
#include "app/project/paths.h"
#include "app/project/picture_files.h"
#include "app/project/project_file.h"
#include "app/scene/pictures.h"
#include "kernels/core/format.h"

namespace lucida::batch {
namespace {

constexpr std::string_view kDigestPrefix = "crc32:";
constexpr const char* kVersionKey = "Lucida's version";
constexpr const char* kAddedModelsKey = "the list of added models";
/// In an animated scene it stands for both parameters. Release 0.1 has no such entry: its animations are
/// sharp, whatever their shutter.
constexpr const char* kExposureKey = "camera.shutter/scene.fps";
constexpr const char* kSharp = "0";

std::string digest(u32 sum) { return formatted("{}{:08x}", kDigestPrefix, sum); }

std::string model_entry(const scene::Model& model) {
  u32 sum = 0;
  for (const std::string& file : model.files) sum = checksum(read_file(file), sum);
  return model.files.empty() ? model.source : digest(sum);
}

std::string plain_or_digest(const std::string& text) {
  const bool plain =
      text.size() < 64 && std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
  return plain ? text : digest(checksum(as_bytes(text)));
}

const std::string* find_entry(const Fingerprint& fingerprint, std::string_view key) {
  const auto found = std::ranges::find(fingerprint, key, &Fingerprint::value_type::first);
  return found != fingerprint.end() ? &found->second : nullptr;
}

std::string entry_or_default(const Fingerprint& fingerprint, std::string_view key) {
  if (const std::string* value = find_entry(fingerprint, key)) return *value;
  for (const Param param : lab::all_params()) {
    if (param->key == key) return to_text(param->default_value);
  }
  return key == kExposureKey ? kSharp : "";
}

std::optional<vec3> entry_numbers(const std::string& text) {
  const std::optional<double> number = parse_number<double>(text);
  return number ? vec3(static_cast<float>(*number)) : parse_vec3(text);
}

/// How far apart two versions may put a value that comes from the scene's bounds or cameras; 0 for others.
float rounding_of(std::string_view key, const Fingerprint& fingerprint) {
  using C = render::Settings::Camera;
  constexpr float kRelative = 1e-5F;
  const auto is = [key](Param param) { return param->key == key; };
  const auto size_of = [&fingerprint](std::string_view name) {
    return length(entry_numbers(entry_or_default(fingerprint, name)).value_or(vec3(0)));
  };
  if (is(&C::up) || is(&C::fov)) return kRelative * size_of(key);
  if (!is(&C::eye) && !is(&C::target) && !is(&render::Settings::Ground::height)) return 0;
  return kRelative * std::max({size_of(Param(&C::eye)->key), size_of(Param(&C::target)->key), size_of(key)});
}

bool nearly_equal(const std::string& a, const std::string& b, float tolerance) {
  const std::optional<vec3> x = entry_numbers(a);
  const std::optional<vec3> y = entry_numbers(b);
  return x && y && distance(*x, *y) < tolerance;
}

}  // namespace

Fingerprinter::Fingerprinter(const project::Document& document, bool animates)
    : demo_(lab::find_demo(document.demo)),
      animated_(demo_ == nullptr && has_clips(document.scene)),
      playing_(animates || document.params[&render::Settings::Scene::time] >= 0),
      head_{{kVersionKey, LUCIDA_VERSION},
            {"the demo", document.demo},
            {"the size", formatted("{}x{}", document.size.x, document.size.y)}} {
  Params params = document.params;
  project::change_paths(params, [this](const std::string& path) {
    // A file that only another demo would read may be missing.
    if (std::filesystem::is_regular_file(path)) digests_[path] = digest(checksum(read_file(path)));
    return path;
  });
  if (demo_ != nullptr) return;

  std::string opened;
  std::string added;
  document.scene.models.for_each([&](Id<scene::Model> id, const scene::Model& model) {
    (id.index == 0 ? opened : added) += model_entry(model);
  });
  head_.emplace_back("the scene", opened);
  if (!added.empty()) head_.emplace_back(kAddedModelsKey, digest(checksum(as_bytes(added))));
  head_.emplace_back("the list of edits", digest(checksum(as_bytes(edits_text(document)))));
  u32 pictures = 0;
  for (const std::string& path : used_pictures(document.scene)) {
    if (scene::is_array(path)) {
      pictures = checksum(as_bytes(path), pictures);
    } else if (find_picture(document.scene, path)) {
      for (const std::string& file : project::picture_parts(path))
        pictures = checksum(read_file(file), pictures);
    }
  }
  if (pictures != 0) head_.emplace_back("a texture's or a label's picture", digest(pictures));
}

Fingerprint Fingerprinter::of(const Params& params, Invalidates least) const {
  Fingerprint fingerprint = head_;
  for (const std::vector<Param>* list : {&lab::common_params(), &own_params(demo_)}) {
    for (const Param param : *list) {
      const bool apart = param == Param(&render::Settings::Render::first_sample) ||
                         param == Param(&render::Settings::Scene::fps);
      const bool idle = param == Param(&render::Settings::Camera::metres_per_unit) &&
                        params[&render::Settings::Camera::f_stop] == 0;
      if (param->invalidates < least || apart || idle) continue;
      const std::string text = to_text(params.value(param));
      const auto file = param->is_path != nullptr ? digests_.find(text) : digests_.end();
      fingerprint.emplace_back(param->key, file != digests_.end() ? file->second : plain_or_digest(text));
    }
  }
  if (const double shutter = params[&render::Settings::Camera::shutter]; animated_)
    fingerprint.emplace_back(kExposureKey,
                             playing_ && shutter > 0
                                 ? formatted("{}/{}", shutter, params[&render::Settings::Scene::fps])
                                 : kSharp);
  return fingerprint;
}

std::string difference(const Fingerprint& found, const Fingerprint& expected) {
  const bool same_version = version_of(found) == version_of(expected);
  const bool animated =
      find_entry(found, kExposureKey) != nullptr || find_entry(expected, kExposureKey) != nullptr;
  for (const Fingerprint* side : {&found, &expected}) {
    for (const auto& [key, ignored] : *side) {
      if (key == kVersionKey || (animated && key == Param(&render::Settings::Camera::shutter)->key)) continue;
      const std::string a = entry_or_default(found, key);
      const std::string b = entry_or_default(expected, key);
      if (a == b || (!same_version && nearly_equal(a, b, rounding_of(key, expected)))) continue;
      if (key == kExposureKey && (a == kSharp || b == kSharp))
        return "one has motion blur and the other none (--set camera.shutter=0 gives none)";
      if (a.starts_with(kDigestPrefix) || b.starts_with(kDigestPrefix)) return key + " is not the same";
      return formatted("{} is '{}', not '{}'", key, a, b);
    }
  }
  return {};
}

std::string version_of(const Fingerprint& fingerprint) { return entry_or_default(fingerprint, kVersionKey); }

u32 checksum(std::span<const u8> bytes, u32 earlier) {
  return bytes.empty() ? earlier : static_cast<u32>(crc32_z(earlier, bytes.data(), bytes.size()));
}

}  // namespace lucida::batch
