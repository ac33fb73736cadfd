#include "app/io/phong/opacity.h"

#include <algorithm>

namespace lucida::io {
namespace {

bool is_invisible(const PhongMaterial* m) { return m->opacity <= 0; }
bool is_doubtful(const PhongMaterial* m) { return m->opacity_may_be_inverted; }

/// An exporter that inverts it calls its opaque materials invisible, and none opaque. A lone invisible
/// material may be meant so, but then nobody would texture it.
bool is_inverted(std::span<PhongMaterial* const> used) {
  const bool all_state_it = std::ranges::all_of(used, is_doubtful);
  bool suspect = false;
  for (const PhongMaterial* m : used) {
    if (!is_doubtful(m)) continue;
    if (m->opacity >= 1) return false;
    suspect |= is_invisible(m) && (all_state_it || m->diffuse_map);
  }
  return suspect;
}

}  // namespace

void correct_opacity(std::span<PhongMaterial* const> used, Asset& asset) {
  const auto vanishes = [](const PhongMaterial* m) { return is_invisible(m) && !m->opacity_map; };
  if (is_inverted(used)) {
    for (PhongMaterial* m : used) m->opacity = is_doubtful(m) ? 1 - m->opacity : m->opacity;
    warn(asset, "transparency was read as opacity, as some exporters write it");
  } else if (!used.empty() && std::ranges::all_of(used, vanishes)) {
    for (PhongMaterial* m : used) m->opacity = 1;
    warn(asset, "every material is fully transparent, and was made opaque");
  }
}

}  // namespace lucida::io
