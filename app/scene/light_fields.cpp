#include "app/scene/fields.h"

namespace lucida::scene {

const std::vector<Field<Light>>& light_fields() {
  static const std::vector<Field<Light>> fields = [] {
    using enum Light::Kind;
    const auto is_spot = [](const Light& light) { return light.kind == kSpot; };
    Declarations<Light> d;
    d.choice(&Light::kind, "kind", "Kind", {"point", "spot", "sun", "soft", "rectangle", "disc"},
             "A soft light is a glowing sphere. It, a rectangle and a disc cast soft shadows and show in "
             "mirrors.");
    d.color(&Light::color, "color", "Colour", "Linear RGB.");
    d.number(&Light::temperature, "temperature", "Kelvins", 1500, 15000,
             "Tints the colour: 1900 is a candle, 2856 a tungsten lamp, 6500 white and 10000 a blue sky.")
        .linear();
    d.number(
        &Light::intensity, "intensity", "Intensity", 0, 1e24,
        "Irradiance at a distance of one scene unit, or everywhere for a sun. An irradiance of 3.14 makes "
        "white paint white at exposure 0.");
    d.number(&Light::radius, "radius", "Radius", 1e-6, kFar,
             "In scene units. A larger light is softer, and no brighter.");
    d.only_if([](const Light& light) { return light.kind == kSoft || light.kind == kDisc; });
    const auto is_rectangle = [](const Light& light) { return light.kind == kRectangle; };
    d.number(&Light::width, "width", "Width", 1e-6, kFar,
             "In scene units. A larger light is softer, and no brighter.")
        .only_if(is_rectangle);
    d.number(&Light::height, "height", "Height", 1e-6, kFar, "In scene units.").only_if(is_rectangle);
    d.number(&Light::roll, "roll", "Roll", -180, 180, "Turns it about its direction, in degrees.")
        .only_if(is_rectangle);
    d.number(
        &Light::spread, "spread", "Spread", 5, 180,
        "The angle that it shines into, in degrees. Less than 180 narrows it as a grid on a softbox does.");
    d.only_if([](const Light& light) { return light.is_panel(); });
    d.number(&Light::angle, "angle", "Size", 0, 90,
             "Its diameter in degrees, which softens its shadows. The real sun's is 0.53.");
    d.only_if([](const Light& light) { return light.kind == kSun; });
    d.toggle(&Light::camera_visible, "camera_visible", "Camera sees it",
             "Off hides it from the camera. It still lights the scene and shows in reflections.");
    d.only_if([](const Light& light) { return light.is_panel() || (light.kind == kSun && light.angle > 0); });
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
    d.only_if([](const Light& light) { return light.is_aimed(); });
    return d.take();
  }();
  return fields;
}

}  // namespace lucida::scene
