#include "app/scene/fields.h"

namespace lucida::scene {

const std::vector<Field<Light>>& light_fields() {
  static const std::vector<Field<Light>> fields = [] {
    using enum Light::Kind;
    const auto is_spot = [](const Light& light) { return light.kind == kSpot; };
    Declarations<Light> d;
    d.choice(&Light::kind, "kind", "Kind", {"point", "spot", "sun", "soft"},
             "A soft light is a glowing sphere: only it casts soft shadows and shows in mirrors.");
    d.color(&Light::color, "color", "Colour", "Linear RGB.");
    d.number(
        &Light::intensity, "intensity", "Intensity", 0, 1e24,
        "Irradiance at a distance of one scene unit, or everywhere for a sun. An irradiance of 3.14 makes "
        "white paint white at exposure 0.");
    d.number(&Light::radius, "radius", "Radius", 1e-6, kFar,
             "In scene units. A larger light is softer, and no brighter.");
    d.only_if([](const Light& light) { return light.kind == kSoft; });
    d.number(&Light::outer_angle, "outer_angle", "Cone", 0.1, 90,
             "Degrees from the axis to where it is dark.");
    d.only_if(is_spot);
    d.number(&Light::inner_angle, "inner_angle", "Bright cone", 0, 90,
             "Degrees from the axis to where it starts to fade.");
    d.only_if(is_spot);
    d.number(&Light::range, "range", "Range", 0, kFar,
             "It fades to nothing at this many scene units; 0 is endless.");
    d.only_if([](const Light& light) { return light.kind == kPoint || light.kind == kSpot; });
    d.vector(&Light::position, "position", "Position", -kFar, kFar,
             "In scene units. A sun's is only that of its icon.");
    d.vector(&Light::direction, "direction", "Direction", -kFar, kFar,
             "In which the light travels, as X, Y and Z.");
    d.only_if([](const Light& light) { return light.kind == kSpot || light.kind == kSun; });
    return d.take();
  }();
  return fields;
}

}  // namespace lucida::scene
