#include <algorithm>
#include <bit>

#include "kernels/core/atomic_bounds.h"
#include "kernels/core/sampling.h"
#include "kernels/exec/launch.cuh"
#include "kernels/exec/mirror.h"
#include "kernels/storage/deformer.h"

namespace lucida::kernels {
namespace {

/// A mesh's attributes, or a morph target's offsets to them. Each may be null.
struct AttributeView {
  const vec3* positions;
  const vec3* normals;
  const vec2* uvs[2];
  const vec4* colors;
};

struct TargetView {
  AttributeView offsets;
  const vec3* tangents;
};

struct RestView {
  AttributeView rest;
  const vec4* tangents;
  const JointWeight* influences;
  u32 influences_per_vertex;
};

struct WeightedTarget {
  TargetView target;
  float weight;
};

struct DeformTask {
  RestView mesh;
  /// Its first thread, and its first vertex in the output.
  u32 first_thread;
  u32 first_vertex;
  u32 first_target;
  u32 targets;
  /// kNone if it is not skinned.
  u32 first_joint;
  AtomicBounds bounds;
};

struct DeformVertex {
  View<DeformTask> tasks;
  const WeightedTarget* targets;
  const glm::mat4* joints;
  VertexArrays out;

  LUCIDA_HD DeformTask& task_of(u32 thread) const {
    std::size_t low = 0;
    for (std::size_t high = tasks.size; high - low > 1;) {
      const std::size_t middle = (low + high) / 2;
      (tasks[middle].first_thread <= thread ? low : high) = middle;
    }
    return tasks[low];
  }

  template <class T, class Offsets>
  LUCIDA_HD T morphed(const DeformTask& task, u32 i, T value, Offsets offsets_of) const {
    for (u32 k = task.first_target; k < task.first_target + task.targets; ++k) {
      if (const T* offsets = offsets_of(targets[k].target)) value += targets[k].weight * offsets[i];
    }
    return value;
  }

  LUCIDA_HD glm::mat4 skin_matrix(const DeformTask& task, u32 i) const {
    if (task.first_joint == kNone) return glm::mat4(1);
    const JointWeight* influences = task.mesh.influences + std::size_t{i} * task.mesh.influences_per_vertex;
    glm::mat4 blend(0);
    for (u32 k = 0; k < task.mesh.influences_per_vertex; ++k) {
      if (influences[k].weight != 0)
        blend += influences[k].weight * joints[task.first_joint + influences[k].joint];
    }
    return blend;
  }

  LUCIDA_HD void operator()(std::size_t thread) const {
    DeformTask& task = task_of(thread);
    const AttributeView& rest = task.mesh.rest;
    const u32 i = static_cast<u32>(thread) - task.first_thread;
    const u32 to = task.first_vertex + i;
    const glm::mat4 skin = skin_matrix(task, i);

    Vertex vertex{
        skin * vec4(morphed(task, i, rest.positions[i], [](auto& t) { return t.offsets.positions; }), 1), 0};
    // A joint that an edit has scaled beyond all range must not spoil the trees.
    if (!is_finite(vertex.position * vertex.position)) vertex.position = vec3(0);
    task.bounds.grow(vertex.position);

    // The cofactors turn normals as the inverse transpose does, and exist for a singular matrix too.
    const vec3 x = skin[0];
    const vec3 y = skin[1];
    const vec3 z = skin[2];
    const float side = dot(x, cross(y, z)) < 0 ? -1.0F : 1.0F;
    if (rest.normals != nullptr) {
      const vec3 n = morphed(task, i, rest.normals[i], [](auto& t) { return t.offsets.normals; });
      vertex.normal = pack_direction(
          unit_or(side * (n.x * cross(y, z) + n.y * cross(z, x) + n.z * cross(x, y)), vec3(0, 1, 0)));
    }
    out.vertices[to] = vertex;
    if (task.mesh.tangents != nullptr) {
      const vec3 t =
          morphed(task, i, vec3(task.mesh.tangents[i]), [](auto& target) { return target.tangents; });
      out.tangents[to] = {unit_or(t.x * x + t.y * y + t.z * z, vec3(0)), side * task.mesh.tangents[i].w};
    }
    for (int set = 0; set < 2; ++set) {
      if (rest.uvs[set] == nullptr) continue;
      out.uvs[set][to] = morphed(task, i, rest.uvs[set][i], [set](auto& t) { return t.offsets.uvs[set]; });
    }
    if (rest.colors != nullptr)
      out.colors[to] =
          clamp(morphed(task, i, rest.colors[i], [](auto& t) { return t.offsets.colors; }), 0.0F, 1.0F);
  }
};

/// Appends the elements at the next multiple of 16, and returns that.
template <class T>
std::size_t pack_arguments(std::vector<std::byte>& bytes, const std::vector<T>& elements) {
  const std::size_t start = ceil_div<std::size_t>(bytes.size(), 16) * 16;
  bytes.resize(start + elements.size() * sizeof(T));
  std::ranges::copy(std::as_bytes(std::span(elements)), bytes.begin() + start);
  return start;
}

}  // namespace

struct Deformer::RestPose {
  RestView view{};
  std::vector<TargetView> targets;
  std::vector<std::shared_ptr<void>> copies;

  RestPose(const Device& device, const Mesh& mesh) {
    const auto keep = [&]<class T>(const std::vector<T>& host) {
      const auto buffer = std::make_shared<Buffer<T>>();
      copies.push_back(buffer);
      return mirror(device, host, *buffer).data;
    };
    for (const MorphTarget& target : mesh.targets) {
      targets.push_back({{keep(target.positions),
                          keep(target.normals),
                          {keep(target.uvs[0]), keep(target.uvs[1])},
                          keep(target.colors)},
                         keep(target.tangents)});
    }
    view = {{keep(mesh.positions), keep(mesh.normals)},
            keep(mesh.tangents),
            keep(mesh.influences),
            static_cast<u32>(mesh.influences.size() / std::max<std::size_t>(mesh.positions.size(), 1))};
    // The scene's arrays already hold the attributes that no target changes.
    for (const TargetView& target : targets) {
      AttributeView& rest = view.rest;
      for (int set = 0; set < 2; ++set) {
        if (target.offsets.uvs[set] != nullptr && rest.uvs[set] == nullptr)
          rest.uvs[set] = keep(mesh.uvs[set]);
      }
      if (target.offsets.colors != nullptr && rest.colors == nullptr) rest.colors = keep(mesh.colors);
    }
  }
};

Deformer::Deformer(Device device) : device_(std::move(device)) {}
Deformer::~Deformer() = default;

void Deformer::forget(const Mesh* mesh) { rest_poses_.erase(mesh); }

std::vector<Bounds> Deformer::deform(std::span<const DeformJob> jobs, const VertexArrays& arrays) {
  std::vector<DeformTask> tasks;
  std::vector<WeightedTarget> targets;
  std::vector<glm::mat4> joints;
  u32 threads = 0;
  for (const auto& [mesh, deformation, first_vertex] : jobs) {
    std::unique_ptr<RestPose>& rest = rest_poses_[mesh];
    if (!rest) rest = std::make_unique<RestPose>(device_, *mesh);
    const bool skinned = !deformation->joints.empty() && !mesh->influences.empty();
    DeformTask task{rest->view,
                    threads,
                    first_vertex,
                    static_cast<u32>(targets.size()),
                    0,
                    skinned ? static_cast<u32>(joints.size()) : kNone};
    for (std::size_t k = 0; k < std::min(rest->targets.size(), deformation->morph_weights.size()); ++k) {
      if (deformation->morph_weights[k] == 0) continue;
      targets.push_back({rest->targets[k], deformation->morph_weights[k]});
      ++task.targets;
    }
    joints.insert(joints.end(), deformation->joints.begin(), deformation->joints.end());
    tasks.push_back(task);
    threads += mesh->positions.size();
  }

  std::vector<std::byte> bytes;
  pack_arguments(bytes, tasks);
  const std::size_t targets_at = pack_arguments(bytes, targets);
  const std::size_t joints_at = pack_arguments(bytes, joints);
  arguments_.reserve(device_, std::bit_ceil(bytes.size()));
  copy(device_, arguments_.view(), {bytes.data(), bytes.size()});
  const View<DeformTask> device_tasks{reinterpret_cast<DeformTask*>(arguments_.data()), tasks.size()};
  launch(device_, threads,
         DeformVertex{device_tasks, reinterpret_cast<const WeightedTarget*>(arguments_.data() + targets_at),
                      reinterpret_cast<const glm::mat4*>(arguments_.data() + joints_at), arrays});

  std::vector<Bounds> bounds;
  for (const DeformTask& task : download(device_, device_tasks)) bounds.push_back(task.bounds.bounds());
  return bounds;
}

}  // namespace lucida::kernels
