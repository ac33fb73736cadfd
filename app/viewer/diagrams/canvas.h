// A strip of the current window to draw a diagram on, measured in font heights.
#pragma once

#include <initializer_list>
#include <string>

#include <imgui.h>

#include "kernels/core/vec.h"

namespace lucida::viewer::diagrams {

constexpr ImU32 kIdle = IM_COL32(48, 51, 58, 255);
constexpr ImU32 kFaint = IM_COL32(125, 131, 145, 255);
constexpr ImU32 kAlarm = IM_COL32(190, 70, 66, 255);

/// One of eight colours that light text can be read on.
ImU32 group_color(std::size_t group);

class Canvas {
 public:
  explicit Canvas(float height);

  float width() const { return width_; }
  /// A box with its label in the middle, shrunk to fit.
  void cell(vec2 corner, vec2 size, ImU32 color, const std::string& label = "") const;
  void label(vec2 corner, const std::string& text) const;
  void line(vec2 from, vec2 to, ImU32 color) const;
  void disc(vec2 centre, float radius, ImU32 color) const;

 private:
  ImVec2 place(vec2 point) const { return {origin_.x + point.x * em_, origin_.y + point.y * em_}; }

  ImDrawList* list_;
  ImVec2 origin_;
  float em_;
  float width_;
};

/// Equal cells side by side, which fill a canvas to the right of `left`.
struct Columns {
  Columns(const Canvas& canvas, float margin, int count)
      : left(margin), pitch((canvas.width() - margin) / count) {}

  float edge(float column) const { return left + column * pitch; }
  float middle(float column) const { return edge(column + 0.5F); }

  float left;
  float pitch;
};

/// A number that the window keeps from frame to frame.
int& remembered(const char* name, int first_value);
/// A row of radio buttons; returns the position of the chosen one.
int pick(const char* name, std::initializer_list<const char*> choices);

}  // namespace lucida::viewer::diagrams
