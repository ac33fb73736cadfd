#include "app/scene/fields.h"

namespace lucida::scene {

const std::vector<Field<Label>>& label_fields() {
  static const std::vector<Field<Label>> fields = [] {
    Declarations<Label> d;
    d.number(&Label::width, "width", "Width", 1e-9, kFar, "In scene units. The picture keeps its shape.");
    d.number(&Label::angle, "angle", "Angle", -180, 180, "Degrees counter-clockwise.");
    d.toggle(&Label::wrap, "wrap", "Wrap",
             "Goes round a bottle or a can as paper would. Otherwise it is projected flat.");
    d.color(&Label::color, "color", "Tint", "Multiplies the picture, in linear RGB.");
    d.number(&Label::opacity, "opacity", "Opacity", 0, 1, "Multiplies the picture's alpha.");
    d.number(&Label::roughness, "roughness", "Roughness", 0, 1, "0 is glossy film, 1 is matte paper.");
    d.number(&Label::metallic, "metallic", "Metallic", 0, 1, "1 is foil.");

    d.group("Place");
    d.text(&Label::picture, "picture", "Picture", "A PNG, JPEG, WebP, TGA or BMP file.")
        .path_if(is_picture_path);
    d.vector(&Label::position, "position", "Position", -kFar, kFar,
             "Of its centre, in its parent's coordinates.");
    d.vector(&Label::normal, "normal", "Normal", -kFar, kFar, "Out of the surface.");
    d.vector(&Label::up, "up", "Up", -kFar, kFar, "Towards the picture's top, at an angle of 0.");
    return d.take();
  }();
  return fields;
}

}  // namespace lucida::scene
