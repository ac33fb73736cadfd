// The handles that move, rotate and scale: where they are in the picture, and what dragging one means.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "app/viewer/editor/geometry/projection.h"

namespace lucida::viewer::edit {

struct Handle {
  enum class Kind {
    /// Moves along its direction.
    kArrow,
    /// Moves across its direction.
    kPlane,
    /// Moves across the picture.
    kFree,
    /// Turns about its direction.
    kRing,
    /// Scales along its direction.
    kStretch,
    /// Scales every way.
    kGrow
  };

  Kind kind = Kind::kFree;
  /// 0 to 2, or -1 if it belongs to no axis.
  int axis = -1;
  /// Of unit length.
  dvec3 direction{0};
  /// In the picture: a line, a plane's four corners, or one point.
  std::vector<dvec2> points;
};

/// Each lays out handles about `size` pixels long round `centre`. Those that are seen too nearly end-on or
/// edge-on to be dragged are left out.
std::vector<Handle> move_handles(const Projection& view, dvec3 centre, double size);
std::vector<Handle> rotate_handles(const Projection& view, dvec3 centre, double size);
/// `axes` are three of unit length, or none for what only grows evenly.
std::vector<Handle> scale_handles(const Projection& view, dvec3 centre, double size,
                                  std::span<const dvec3> axes);

/// The nearest within `reach` pixels.
std::optional<std::size_t> handle_at(std::span<const Handle> handles, dvec2 pointer, double reach);

/// What a drag has done since it began. The point that was grabbed stays under the pointer.
class Drag {
 public:
  Drag(const Projection& view, Handle handle, dvec3 centre, double size, dvec2 pointer);

  /// A pointer beyond the horizon of the handle's line or plane changes nothing. With `snap` the results are
  /// round numbers.
  void move_to(dvec2 pointer, bool snap = false);

  const Handle& handle() const { return handle_; }
  dvec3 centre() const { return centre_; }
  dvec3 offset() const { return offset_; }
  /// Counter-clockwise about the handle's direction, counting whole turns.
  double degrees() const { return degrees_; }
  double factor() const { return factor_; }
  /// For a ring, from the centre to where it was grabbed.
  dvec3 spoke() const { return spoke_; }

 private:
  std::optional<double> along_line(dvec2 pointer) const;
  std::optional<dvec3> on_plane(dvec2 pointer) const;
  std::optional<dvec3> travel(dvec2 pointer) const;
  void turn_to(dvec2 pointer);

  Projection view_;
  Handle handle_;
  dvec3 centre_;
  double size_;
  dvec2 start_;
  double pixel_size_;
  dvec3 spoke_{0};
  double radians_ = 0;
  dvec3 offset_{0};
  double degrees_ = 0;
  double factor_ = 1;
};

}  // namespace lucida::viewer::edit
