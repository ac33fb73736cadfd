// A slow second opinion on the 2D tracer: plain recursion in doubles, with geometry and optics of its own.
#pragma once

#include "kernels/lab/light2d/transport.h"

namespace lucida::lab::light2d {

class Reference {
 public:
  explicit Reference(const Scene& scene);

  /// The mean of the full ray trees of a pixel's first `samples` rays.
  vec3 pixel(const Sampling& sampling, u32 pixel, int samples, int depth) const;
  /// The index of the first shape of the object at a point, or -1.
  int first_shape_at(glm::dvec2 point) const;

 private:
  struct Outline {
    std::vector<glm::dvec2> corners;
    double rounding;
  };
  struct Candidate {
    double t;
    glm::dvec2 normal;
  };
  struct Path {
    glm::dvec2 origin, direction;
    float hue;
    bool tinted;
  };

  bool shape_contains(std::size_t shape, glm::dvec2 point) const;
  const Shape* object_at(glm::dvec2 point) const;
  std::vector<Candidate> candidates(const Path& path) const;
  glm::dvec3 radiance(Path path, int depth) const;
  glm::dvec3 scatter(Path path, glm::dvec2 normal, const Shape* here, const Shape* there, int depth) const;

  Scene scene_;
  std::vector<Outline> outlines_;
};

}  // namespace lucida::lab::light2d
