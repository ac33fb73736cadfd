// A project's named views: each is a camera's place and lens.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/render/settings.h"

namespace lucida::project {

constexpr std::size_t kMaxViews = 1000;

struct NamedView {
  /// Any text but none. No two views of a document have the same, in any letter case.
  std::string name;
  /// Only the fields of view_params() count, and the others keep their defaults.
  render::Settings::Camera camera;

  bool operator==(const NamedView&) const = default;
};

/// camera.*, but for the shutter and the scene's units.
const std::vector<Param>& view_params();

/// What the parameters show now, from whichever layer.
NamedView current_view(const Params& params, std::string name = {});
/// Makes the view's values the user's, so that nothing in the scene changes them.
void apply_view(const NamedView& view, Params& params);
bool shows_view(const Params& params, const NamedView& view);

/// By its name in any letter case, or its number from 0. Throws a UsageError that lists the views.
const NamedView& find_view(std::span<const NamedView> views, const std::string& wanted);
/// `wanted` if none of the views has that name, else "`wanted` 2" and so on. Without one, "View 1" and so on.
std::string free_view_name(std::span<const NamedView> views, std::string_view wanted = {});

}  // namespace lucida::project
