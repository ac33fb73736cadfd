#include "app/render/shutter.h"

#include <glm/matrix.hpp>

#include "app/scene/origin.h"
#include "kernels/core/sobol.h"

namespace lucida::render {

Shutter::Shutter(const scene::PosedScene& opening, const Settings& settings)
    : opening_(opening.time()),
      seconds_(opening.playing() ? settings.camera.shutter / settings.scene.fps : 0),
      seed_(hash32(settings.render.seed)),
      camera_(camera_from(settings.camera, opening.scene().origin)) {
  const glm::dvec3 origin = opening.scene().origin;
  for (const Id<scene::Node> node : opening.cameras()) {
    const glm::dmat4 world = opening.world(node);
    const bool same_view =
        vec3(scene::absolute(world[3], origin) - origin) == camera_.eye &&
        dot(kernels::unit_or_zero(-world[2]), kernels::unit_or_zero(camera_.target - camera_.eye)) > 0.99999F;
    if (!same_view || !opening.moving(node) || determinant(world) == 0) continue;
    mount_ = node;
    to_mount_ = inverse(world);
  }
}

scene::Time Shutter::moment(u32 sample) const {
  const double elapsed = seconds_ * sobol2(sample, seed_).x;
  return {opening_.seconds + elapsed, opening_.clip, elapsed};
}

kernels::Camera Shutter::camera(const scene::PosedScene& now) const {
  if (!mount_) return camera_;
  const glm::dmat4 step = now.world(mount_) * to_mount_;
  kernels::Camera moved = camera_;
  moved.eye = step * glm::dvec4(camera_.eye, 1);
  moved.target = step * glm::dvec4(camera_.target, 1);
  moved.up = step * glm::dvec4(camera_.up, 0);
  return is_finite(moved.target) && moved.eye != moved.target ? moved : camera_;
}

}  // namespace lucida::render
