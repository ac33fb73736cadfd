#include "app/io/gltf/attachments.h"

#include <algorithm>

#include <glm/trigonometric.hpp>

namespace lucida::io::gltf {
namespace {

scene::CameraInstance read_camera(const Json& source, const Json& node) {
  const bool orthographic = source["type"].text() == "orthographic";
  return {.name = source["name"].name(node["name"].name(source.place())),
          .half_height = orthographic ? std::abs(source["orthographic"]["ymag"].number(0))
                                      : std::tan(source["perspective"]["yfov"].number(0) / 2),
          .orthographic = orthographic};
}

scene::Light read_light(const Json& source) {
  const std::string type = source["type"].text();
  scene::Light light{.direction = {0, 0, -1}, .inner_angle = 0, .outer_angle = 45};
  if (type == "spot") {
    light.kind = scene::Light::Kind::kSpot;
    const double outer = std::clamp(source["spot"]["outerConeAngle"].number(kPi / 4), 0.0, kPi / 2.0);
    light.outer_angle = static_cast<float>(glm::degrees(outer));
    light.inner_angle =
        static_cast<float>(glm::degrees(std::clamp(source["spot"]["innerConeAngle"].number(0), 0.0, outer)));
  } else if (type == "directional") {
    light.kind = scene::Light::Kind::kSun;
  } else if (type != "point") {
    source["type"].fail("should be point, spot or directional");
  }
  const vec3 intensity =
      max(source["color"].vector(vec3(1)) * static_cast<float>(source["intensity"].number(1)), 0.0F);
  if (!is_finite(intensity)) source.fail("is too far away or too bright");
  light.intensity = max_component(intensity);
  if (light.intensity > 0) light.color = intensity / light.intensity;
  if (type != "directional") light.range = static_cast<float>(std::max(source["range"].number(0), 0.0));
  return light;
}

}  // namespace

void add_attachments(const Document& document, const Json& node, bool shown, u32 owner,
                     Animations& animations, Asset& asset) {
  if (const Json index = node["camera"]) {
    const Json cameras = document["cameras"];
    const Json source = index.element_of(cameras);
    scene::CameraInstance camera = read_camera(source, node);
    camera.listed_last = !shown;
    asset.attachments.push_back({owner, std::move(camera), source.place(),
                                 animations.add({{Owner::Kind::kCamera, index.index_in(cameras)}})});
  }
  if (const Json index = node.extension("KHR_lights_punctual")["light"]; index && shown) {
    const Json lights = document["extensions"]["KHR_lights_punctual"]["lights"];
    const Json source = index.element_of(lights);
    const scene::Light light = read_light(source);
    const u32 animation = animations.add({{Owner::Kind::kLight, index.index_in(lights)}});
    if (light.intensity > 0 || animation != kNone)
      asset.attachments.push_back({owner, light, source.place(), animation});
  }
}

}  // namespace lucida::io::gltf
