#include "app/render/object_roles.h"

#include <utility>

namespace lucida::render {

void ObjectRoles::set(u32 object, Role role) {
  if (object >= roles_.size()) roles_.resize(object + 1);
  const Role was = std::exchange(roles_[object], role);
  caster_count_ += static_cast<int>(role == Role::kCaster) - static_cast<int>(was == Role::kCaster);
  lamp_count_ += static_cast<int>(role == Role::kLamp) - static_cast<int>(was == Role::kLamp);
}

void ObjectRoles::locate(std::span<const Bounds> bounds, const Bounds& whole, vec3 origin) {
  constexpr std::size_t kMostBoxes = 4096;
  const std::size_t share = ceil_div(caster_count_, kMostBoxes);
  casters_.clear();
  subject_ = {};
  std::size_t count = 0;
  for (std::size_t i = 0; caster_count_ + lamp_count_ > 0 && i < bounds.size(); ++i) {
    if (roles_[i] != Role::kLamp) subject_.grow(bounds[i]);
    if (roles_[i] != Role::kCaster || bounds[i].empty()) continue;
    if (count++ % share == 0) casters_.emplace_back();
    casters_.back().grow({bounds[i].lo - origin, bounds[i].hi - origin});
  }
  if (subject_.empty()) subject_ = whole;
  subject_ = {subject_.lo - origin, subject_.hi - origin};
}

}  // namespace lucida::render
