#include "app/viewer/workspace/walk_mode.h"

#include "app/viewer/session/navigation.h"

namespace lucida::viewer {
namespace {

/// In eye heights a second: 1.4 m/s.
constexpr float kWalkingPace = 0.85F;
/// The time constant with which the eye follows the feet up and down steps, in seconds.
constexpr float kKneeSeconds = 0.08F;

ObstacleFinder obstacles(const RayCaster& rays) {
  return [&rays](vec3 origin, vec3 direction) {
    const RayCaster::Hit hit = rays.cast(origin, direction);
    return hit ? std::optional(Obstacle{hit->distance, hit->normal}) : std::nullopt;
  };
}

}  // namespace

WalkMode::WalkMode(Session& session) : session_(session), queries_(session.engine()) { stand(true); }

std::optional<double> WalkMode::eye_height() const {
  if (!walker_) return std::nullopt;
  return walker_->height * session_.params()[&render::Settings::Camera::metres_per_unit];
}

void WalkMode::stand(bool level) {
  const Params& params = session_.params();
  const Bounds bounds = session_.posed().bounds();
  auto height = static_cast<float>(kEyeHeight / params[&render::Settings::Camera::metres_per_unit]);
  // A scale model gets a walker to match.
  if (!bounds.empty() && bounds.radius() > 0)
    height = std::min(height, 0.8F * max_component(bounds.extent()));
  eye_ = session_.camera().eye;
  queries_.ask([eye = eye_, height, lowest = bounds.empty() ? 0 : bounds.lo.y](
                   const RayCaster& rays) { return standing_under(eye, height, lowest, obstacles(rays)); },
               [this, level](const Walker& walker) {
                 walker_ = walker;
                 if (!level) return;
                 kernels::Camera camera = session_.camera();
                 camera.target = camera.eye + 2 * walker.height * heading(camera);
                 camera.up = {0, 1, 0};
                 session_.set_camera(camera);
               });
}

void WalkMode::step() {
  const vec3 forward = heading(session_.camera());
  const vec3 owed = std::exchange(owed_, vec3(0));
  queries_.ask(
      [before = *walker_, owed, forward](const RayCaster& rays) {
        Walker walker = before;
        const ObstacleFinder find = obstacles(rays);
        const vec3 eye = walker.feet + vec3(0, walker.height, 0);
        const std::optional<Obstacle> above = owed.y > 0 ? find(eye, {0, 1, 0}) : std::nullopt;
        const float wanted = walker.height * std::exp(0.7F * owed.y);
        if (!above || wanted < 0.95F * (walker.height + above->distance)) walker.height = wanted;
        return walked(walker, walker.height * (owed.z * forward + owed.x * cross(forward, vec3(0, 1, 0))),
                      find);
      },
      [this](const Walker& walker) { walker_ = walker; });
}

bool WalkMode::carry_camera(float seconds) {
  vec3 eye = walker_->feet + vec3(0, walker_->height, 0);
  if (const float above = eye_.y - eye.y; std::abs(above) > 0.003F * walker_->height)
    eye.y += above * std::exp(-seconds / kKneeSeconds);
  if (eye == eye_) return false;
  kernels::Camera camera = session_.camera();
  camera.target += eye - camera.eye;
  camera.eye = eye;
  session_.set_camera(camera);
  // Far from zero, the parameters may round a float's last bits away.
  eye = session_.camera().eye;
  return std::exchange(eye_, eye) != eye;
}

bool WalkMode::advance(vec3 stride, float seconds) {
  if (session_.camera().eye != eye_) {
    eye_ = session_.camera().eye;
    queries_.forget();
    walker_.reset();
  }
  queries_.poll();
  owed_ = walker_ ? owed_ + kWalkingPace * stride : vec3(0);
  const bool moved = walker_ && carry_camera(seconds);
  if (!queries_.pending()) {
    if (owed_ != vec3(0)) step();
    if (!walker_ && stride != vec3(0)) stand(false);
  }
  return moved || queries_.pending();
}

}  // namespace lucida::viewer
