#include "app/viewer/editor/label_handles.h"

#include <algorithm>

#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "app/viewer/editor/label_tools.h"
#include "kernels/core/format.h"

namespace lucida::viewer::edit {

LabelHandles::LabelHandles(const EditorContext& context, Id<scene::Node> node, const glm::dmat4& to_world)
    : node_(node), label_(std::get<scene::Label>(context.node(node).content)) {
  const Projection view = context.view();
  const std::shared_ptr<const TextureImage> picture = find_picture(context.scene(), label_.picture);
  const double top = picture ? static_cast<double>(picture->size().y) / picture->size().x : 1;
  const auto project = [&](double x, double y) {
    const std::optional<dvec2> pixel = view.project(to_world * glm::dvec4(x, y, 0, 1));
    seen_ = seen_ && pixel;
    return pixel.value_or(dvec2(0));
  };
  centre_ = project(0, 0);
  corners_ = {project(-1, top), project(1, top), project(1, -top), project(-1, -top), project(-1, top)};
  const dvec2 edge = (corners_[0] + corners_[1]) / 2.0;
  seen_ = seen_ && edge != centre_ && dot(dvec3(to_world[2]), view.sight(to_world[3])) < 0;
  if (seen_) knob_ = edge + static_cast<double>(em(1.7F)) * normalize(edge - centre_);
}

LabelPart LabelHandles::part_at(dvec2 pointer) const {
  if (!seen_) return LabelPart::kNothing;
  // A tiny label must still have an inside to grab.
  const auto is_near = [&](dvec2 point) {
    return distance(point, pointer) < std::min<double>(em(0.7F), distance(centre_, pointer));
  };
  if (is_near(knob_)) return LabelPart::kKnob;
  if (std::ranges::any_of(corners_, is_near)) return LabelPart::kCorner;
  int sides = 0;
  for (std::size_t i = 0; i < 4; ++i)
    sides += determinant(glm::dmat2(corners_[i + 1] - corners_[i], pointer - corners_[i])) > 0 ? 1 : -1;
  return std::abs(sides) == 4 ? LabelPart::kInside : LabelPart::kNothing;
}

void LabelHandles::drag(EditorContext& context, LabelPart part, dvec2 from, dvec2 to, bool snap) const {
  if (part == LabelPart::kInside) {
    return ask_surface(context, centre_ + (to - from),
                       [&context, node = node_](const std::optional<scene::SurfacePoint>& point) {
                         if (point && context.scene().nodes.find(node) != nullptr)
                           move_label(context.scene(), context.posed(), node, *point,
                                      ahead_of(context.view()));
                       });
  }
  scene::Label label = label_;
  if (part == LabelPart::kCorner) {
    constexpr double kLeast = 0.02;
    const dvec2 spoke = from - centre_;
    label.width *= static_cast<float>(std::max(dot(to - centre_, spoke) / dot(spoke, spoke), kLeast));
  } else {
    // In the label's plane, so that the knob stays on the way to the pointer however that is tilted.
    const std::shared_ptr<const TextureImage> picture = find_picture(context.scene(), label.picture);
    const dvec2 shape = picture ? dvec2(picture->size()) : dvec2(1);
    const glm::dmat2 to_plane =
        inverse(glm::dmat2((corners_[1] - corners_[0]) / shape.x, (corners_[0] - corners_[3]) / shape.y));
    const dvec2 a = to_plane * (from - centre_);
    const dvec2 b = to_plane * (to - centre_);
    const double step = snap ? 15 : 0.1;
    const double degrees = label.angle + glm::degrees(std::atan2(determinant(glm::dmat2(a, b)), dot(a, b)));
    label.angle = static_cast<float>(std::remainder(step * std::round(degrees / step), 360.0) + 0.0);
  }
  set_label(context.scene(), node_, label);
}

void LabelHandles::paint(const Painter& painter, LabelPart lit, bool dragging, dvec2 pointer) const {
  if (!seen_) return;
  const auto color = [lit](LabelPart part) { return part == lit ? kSelectedColor : kPlainColor; };
  painter.line(corners_, color(LabelPart::kInside), 0.07F);
  painter.line(std::array{(corners_[0] + corners_[1]) / 2.0, knob_}, color(LabelPart::kKnob), 0.07F);
  for (const dvec2 corner : std::span(corners_).first(4))
    painter.disc(corner, 0.28F, color(LabelPart::kCorner));
  painter.ring(knob_, 0.4F, color(LabelPart::kKnob));
  const dvec2 beside = pointer + dvec2(em(1.5F), em(1.2F));
  if (lit == LabelPart::kCorner)
    painter.label(beside, dragging ? rounded(label_.width) + " wide" : "Drag to size");
  if (lit == LabelPart::kKnob)
    painter.label(beside, dragging ? formatted("{:+.1f}°", label_.angle) : "Drag to turn");
}

}  // namespace lucida::viewer::edit
