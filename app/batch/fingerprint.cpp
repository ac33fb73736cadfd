#include "app/batch/fingerprint.h"

#include <algorithm>

#include <zlib.h>

#include "app/base/file_bytes.h"
#include "app/project/paths.h"
#include "app/project/project_file.h"
#include "app/scene/scene.h"
#include "kernels/core/format.h"

namespace lucida {
namespace {

constexpr std::string_view kDigestPrefix = "crc32:";

std::string digest(u32 sum) { return formatted("{}{:08x}", kDigestPrefix, sum); }

std::string scene_entry(const Scene& scene) {
  u32 sum = 0;
  for (const std::string& file : scene.files) sum = checksum(read_file(file), sum);
  return scene.files.empty() ? scene.source : digest(sum);
}

std::string edits_entry(const SceneEdits& edits) {
  return digest(edits.empty() ? 0 : checksum(as_bytes(project_text({.edits = edits}, "."))));
}

std::string param_entry(const Params& params, Param param) {
  const std::string text = to_text(params.value(param));
  const bool plain =
      text.size() < 64 && std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
  return plain ? text : digest(checksum(as_bytes(text)));
}

}  // namespace

Fingerprint fingerprint_of(Document document, const Scene* scene, Invalidates least) {
  document.source.clear();
  change_paths(document, [](const std::string& path) {
    // A file that only another demo would read may be missing.
    return std::filesystem::is_regular_file(path) ? digest(checksum(read_file(path))) : path;
  });
  Fingerprint fingerprint = {{"Lucida's version", LUCIDA_VERSION},
                             {"the demo", document.demo},
                             {"the size", formatted("{}x{}", document.size.x, document.size.y)}};
  if (scene != nullptr) {
    fingerprint.emplace_back("the scene", scene_entry(*scene));
    fingerprint.emplace_back("the list of edits", edits_entry(document.edits));
  }
  for (const std::vector<Param>* list : {&common_params(), &own_params(find_demo(document.demo))}) {
    for (const Param param : *list) {
      if (param->invalidates >= least && param != Param(&Settings::Render::first_sample))
        fingerprint.emplace_back(param->key, param_entry(document.params, param));
    }
  }
  return fingerprint;
}

std::string difference(const Fingerprint& found, const Fingerprint& expected) {
  const auto [a, b] = std::ranges::mismatch(found, expected);
  if (a == found.end() && b == expected.end()) return {};
  if (a == found.end() || b == expected.end() || a->first != b->first) return "the kind of render is another";
  if (a->second.starts_with(kDigestPrefix) || b->second.starts_with(kDigestPrefix))
    return a->first + " is not the same";
  return formatted("{} is '{}', not '{}'", a->first, a->second, b->second);
}

u32 checksum(std::span<const u8> bytes, u32 earlier) {
  return bytes.empty() ? earlier : static_cast<u32>(crc32_z(earlier, bytes.data(), bytes.size()));
}

}  // namespace lucida
