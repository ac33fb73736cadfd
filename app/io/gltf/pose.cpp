#include "app/io/gltf/pose.h"

#include <algorithm>
#include <array>

#include <glm/gtc/quaternion.hpp>

#include "app/io/gltf/accessors.h"

namespace lucida::gltf {
namespace {

glm::dquat quaternion(const glm::dvec4& v) { return normalize(glm::dquat(v.w, v.x, v.y, v.z)); }

template <class T>
T to_vector(const std::vector<double>& values, const Json& sampler) {
  if (values.size() != static_cast<std::size_t>(T::length()))
    sampler["output"].fail("does not suit its target");
  T vector;
  std::ranges::copy(values, &vector.x);
  return vector;
}

/// The sampler's value at a time, which is clamped to its first and last key.
std::vector<double> sample(const Document& document, const Json& sampler, double seconds, bool is_rotation) {
  const std::vector<float> times = read_accessor<float>(document, sampler["input"]);
  const std::vector<float> output = read_elements(document, sampler["output"]).values;
  const std::string interpolation = sampler["interpolation"].text("LINEAR");
  // A spline's key is an in-tangent, a value and an out-tangent.
  const std::size_t parts = interpolation == "CUBICSPLINE" ? 3 : 1;
  if (times.empty() || output.empty() || output.size() % (times.size() * parts) != 0) {
    sampler["output"].fail("does not match the number of keys");
  }
  const std::size_t width = output.size() / (times.size() * parts);
  const auto part = [&](std::size_t key, std::size_t which) {
    const float* first = &output[(key * parts + which) * width];
    return std::vector<double>(first, first + width);
  };

  const std::size_t next = std::ranges::upper_bound(times, static_cast<float>(seconds)) - times.begin();
  std::vector<double> from = part(next == 0 ? 0 : next - 1, parts / 2);
  if (next == 0 || next == times.size() || interpolation == "STEP") return from;
  const std::vector<double> to = part(next, parts / 2);
  const double span = times[next] - times[next - 1];
  const double t = (seconds - times[next - 1]) / span;

  if (parts == 3) {
    const std::vector<double> leaving = part(next - 1, 2);
    const std::vector<double> arriving = part(next, 0);
    for (std::size_t c = 0; c < width; ++c) {
      from[c] = std::lerp(from[c], to[c], t * t * (3 - 2 * t)) +
                span * t * (1 - t) * ((1 - t) * leaving[c] - t * arriving[c]);
    }
  } else if (is_rotation) {
    const glm::dquat q = slerp(quaternion(to_vector<glm::dvec4>(from, sampler)),
                               quaternion(to_vector<glm::dvec4>(to, sampler)), t);
    from = {q.x, q.y, q.z, q.w};
  } else {
    for (std::size_t c = 0; c < width; ++c) from[c] = std::lerp(from[c], to[c], t);
  }
  return from;
}

void animate(const Document& document, const Json& animation, double seconds, std::vector<NodePose>& poses) {
  for (const Json& channel : animation["channels"].elements()) {
    const Json target = channel["target"];
    if (!target["node"]) continue;
    NodePose& pose = poses[target["node"].index_in(document["nodes"])];
    const std::string path = target["path"].text();
    const Json sampler = channel["sampler"].element_of(animation["samplers"]);
    const std::vector<double> value = sample(document, sampler, seconds, path == "rotation");
    if (path == "translation") pose.translation = to_vector<glm::dvec3>(value, sampler);
    if (path == "rotation") pose.rotation = to_vector<glm::dvec4>(value, sampler);
    if (path == "scale") pose.scale = to_vector<glm::dvec3>(value, sampler);
    if (path == "weights") pose.morph_weights.assign(value.begin(), value.end());
  }
}

void propagate(const Json& nodes, std::vector<NodePose>& poses, const Loading& loading) {
  std::vector<u32> parents(poses.size(), kNone);
  for (u32 i = 0; i < poses.size(); ++i) {
    for (const Json& child : nodes.at(i)["children"].elements()) {
      u32& parent = parents[child.index_in(nodes)];
      if (parent != kNone) child.fail("names a node that already has a parent");
      parent = i;
    }
  }

  // With one parent at most, the nodes that no root leads to are in a cycle or below one.
  std::vector<u32> order;
  for (u32 i = 0; i < poses.size(); ++i) {
    if (parents[i] == kNone) order.push_back(i);
  }
  std::vector<u32> depths(poses.size(), 1);
  for (std::size_t done = 0; done < order.size(); ++done) {
    const u32 i = order[done];
    loading.check_cancelled();
    if (parents[i] != kNone) depths[i] = depths[parents[i]] + 1;
    loading.check_depth(depths[i], "the nodes");
    const Json node = nodes.at(i);
    const glm::dmat4 local = node["matrix"].vector(poses[i].local());
    poses[i].world = parents[i] == kNone ? local : poses[parents[i]].world * local;
    for (const Json& child : node["children"].elements()) order.push_back(child.index_in(nodes));
  }
  if (order.size() < poses.size()) nodes.fail("form a cycle");
}

}  // namespace

glm::dmat4 NodePose::local() const {
  glm::dmat4 matrix = mat4_cast(quaternion(rotation));
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= scale[axis];
  matrix[3] = glm::dvec4(translation, 1);
  return matrix;
}

std::vector<NodePose> pose_nodes(const Document& document, const Json& animation, double seconds) {
  const Json nodes = document["nodes"];
  std::vector<NodePose> poses;
  for (const Json& node : nodes.elements()) {
    NodePose& pose = poses.emplace_back();
    pose.translation = node["translation"].vector(pose.translation);
    pose.rotation = node["rotation"].vector(pose.rotation);
    pose.scale = node["scale"].vector(pose.scale);
    if (node["mesh"]) {
      pose.morph_weights =
          (node["weights"] ? node : node["mesh"].element_of(document["meshes"]))["weights"].numbers();
    }
    document.loading().add_unpacked(kJsonValueCost * pose.morph_weights.size());
  }
  animate(document, animation, seconds, poses);
  propagate(nodes, poses, document.loading());
  return poses;
}

double duration_seconds(const Document& document, const Json& animation) {
  float seconds = 0;
  for (const Json& sampler : animation["samplers"].elements()) {
    const Json input = sampler["input"];
    const u64 keys = element_count(document, input);
    if (keys == 0) continue;
    const std::array last = {static_cast<u32>(keys - 1)};
    const float time = read_elements(document, input, last).as<float>(input)[0];
    if (!is_finite(time)) input.fail("has a time that is not finite");
    seconds = std::max(seconds, time);
  }
  return seconds;
}

}  // namespace lucida::gltf
