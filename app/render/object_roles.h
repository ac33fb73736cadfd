// Which objects focus light and which are lamps, and where those are.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/bounds.h"

namespace lucida::render {

class ObjectRoles {
 public:
  enum class Role : u8 { kPlain, kCaster, kLamp };

  void set(u32 object, Role role);
  /// `bounds` are by object, and `whole` is around them all. The results are relative to `origin`.
  void locate(std::span<const Bounds> bounds, const Bounds& whole, vec3 origin);

  /// Around the casters. If they are very many, several share a box.
  std::span<const Bounds> casters() const { return casters_; }
  /// Around all but the lamps, if there is anything else.
  const Bounds& subject() const { return subject_; }

 private:
  std::vector<Role> roles_;
  std::size_t caster_count_ = 0;
  std::size_t lamp_count_ = 0;
  std::vector<Bounds> casters_;
  Bounds subject_;
};

}  // namespace lucida::render
