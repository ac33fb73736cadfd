#include "kernels/accel/stream_bvh.h"

#include <array>
#include <new>
#include <span>

#include <embree4/rtcore.h>
#include <sys/mman.h>

#include "kernels/accel/binary_bvh_set.h"
#include "kernels/exec/parallel.h"

namespace lucida::kernels {
namespace {

/// A subtree as Embree's builder leaves it. A StreamDraft's children or faces follow it in memory.
struct StreamDraft {
  Bounds box;
  u32 count;
  bool leaf;
  /// What it will take in the finished tree.
  std::size_t bytes;

  std::span<const StreamDraft*> children() {
    return {reinterpret_cast<const StreamDraft**>(this + 1), count};
  }
  template <class T>
  std::span<const T> items() const {
    return {reinterpret_cast<const T*>(this + 1), count};
  }
};

Bounds bounds_of(const RTCBuildPrimitive& p) {
  return {{p.lower_x, p.lower_y, p.lower_z}, {p.upper_x, p.upper_y, p.upper_z}};
}

std::array<vec3, 3> corners_of(const Geometry& geometry, u32 face) {
  return {geometry.corner(face, 0), geometry.corner(face, 1), geometry.corner(face, 2)};
}

/// The world's faces, but for those that no ray could hit.
std::vector<RTCBuildPrimitive> list_faces(const Geometry& geometry) {
  // Beyond this, the builder's areas overflow.
  constexpr float kFarthest = 1e18F;
  std::vector<RTCBuildPrimitive> faces;
  faces.reserve(geometry.world.count);
  for (u32 face = geometry.world.first; face < geometry.world.first + geometry.world.count; ++face) {
    Bounds box;
    bool finite = true;
    for (const vec3 corner : corners_of(geometry, face)) {
      box.grow(corner);
      finite = finite && is_finite(corner) && max_component(abs(corner)) < kFarthest;
    }
    if (finite) faces.push_back({box.lo.x, box.lo.y, box.lo.z, 0, box.hi.x, box.hi.y, box.hi.z, face});
  }
  return faces;
}

template <class Item>
StreamDraft* new_draft(RTCThreadLocalAllocator allocator, u32 count, bool leaf) {
  void* memory = rtcThreadLocalAlloc(allocator, sizeof(StreamDraft) + count * sizeof(Item), 8);
  if (memory == nullptr) throw std::bad_alloc();
  return new (memory) StreamDraft{{}, count, leaf, leaf ? sizeof(StreamLeaf) : sizeof(StreamNode)};
}

void* draft_leaf(RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* primitives, std::size_t count,
                 void* geometry) {
  StreamDraft* draft = new_draft<u32>(allocator, count, true);
  for (std::size_t i = 0; i < count; ++i) {
    const auto [a, b, c] = corners_of(*static_cast<const Geometry*>(geometry), primitives[i].primID);
    draft->box.grow(leaf_box(bounds_of(primitives[i]), a, b, c));
    reinterpret_cast<u32*>(draft + 1)[i] = primitives[i].primID;
  }
  return draft;
}

void link_draft(void* node, void** children, unsigned count, void* /*geometry*/) {
  auto& draft = *static_cast<StreamDraft*>(node);
  for (unsigned i = 0; i < count; ++i) {
    const auto* child = static_cast<const StreamDraft*>(children[i]);
    draft.children()[i] = child;
    draft.box.grow(child->box);
    draft.bytes += child->bytes;
  }
}

/// Null if there is no face that a ray could hit. It lasts as long as `bvh`.
const StreamDraft* draft_tree(RTCBVH bvh, const Geometry& geometry) {
  std::vector<RTCBuildPrimitive> primitives = list_faces(geometry);
  if (primitives.empty()) return nullptr;

  RTCBuildArguments arguments = rtcDefaultBuildArguments();
  arguments.maxBranchingFactor = arguments.sahBlockSize = kStreamLanes;
  arguments.minLeafSize = arguments.maxLeafSize = kStreamLanes;
  arguments.maxDepth = kMaxStreamDepth;
  arguments.bvh = bvh;
  arguments.primitives = primitives.data();
  arguments.primitiveCount = arguments.primitiveArrayCapacity = primitives.size();
  arguments.createNode = [](RTCThreadLocalAllocator allocator, unsigned count, void*) -> void* {
    return new_draft<const StreamDraft*>(allocator, count, false);
  };
  arguments.setNodeChildren = link_draft;
  arguments.setNodeBounds = [](void*, const RTCBounds**, unsigned, void*) {};
  arguments.createLeaf = draft_leaf;
  arguments.userPtr = const_cast<Geometry*>(&geometry);
  return static_cast<const StreamDraft*>(rtcBuildBVH(&arguments));
}

void write_leaf(const Geometry& geometry, std::span<const u32> faces, StreamLeaf& leaf) {
  for (std::size_t lane = 0; lane < kStreamLanes; ++lane) {
    const bool used = lane < faces.size();
    leaf.faces[lane] = used ? faces[lane] : kNone;
    for (int corner = 0; corner < 3; ++corner) {
      const vec3 p = used ? geometry.corner(faces[lane], corner) : vec3(NAN);
      for (int axis = 0; axis < 3; ++axis) leaf.corners[axis][corner][lane] = p[axis];
    }
  }
}

/// Orders the boxes along the diagonal of the octant.
u32 far_to_near(std::span<const StreamDraft* const> children, u32 octant) {
  std::array<float, kStreamLanes> depths{};
  for (std::size_t slot = 0; slot < children.size(); ++slot) {
    const vec3 centre = children[slot]->box.centre();
    for (int axis = 0; axis < 3; ++axis)
      depths[slot] += (octant >> axis & 1U) != 0 ? -centre[axis] : centre[axis];
  }
  u32 order = 0;
  for (u32 slot = 0; slot < kStreamLanes; ++slot) {
    u32 farther = 0;
    for (u32 other = 0; other < kStreamLanes; ++other)
      farther += depths[other] > depths[slot] || (depths[other] == depths[slot] && other < slot) ? 1 : 0;
    order |= slot << (4 * farther);
  }
  return order;
}

/// Writes the subtree depth first, from `offset` on.
StreamRef write_subtree(const Geometry& geometry, const StreamDraft& draft, std::byte* memory,
                        std::size_t offset) {
  constexpr std::size_t kParallelBytes = 1U << 18;
  const auto ref = static_cast<StreamRef>(offset / kStreamUnit);
  if (draft.leaf) {
    write_leaf(geometry, draft.items<u32>(), *new (memory + offset) StreamLeaf);
    return ref + kStreamLeaf;
  }
  StreamNode& node = *new (memory + offset) StreamNode{};
  const auto children = draft.items<const StreamDraft*>();
  std::array<std::size_t, kStreamLanes + 1> offsets{offset + sizeof(StreamNode)};
  for (std::size_t slot = 0; slot < kStreamLanes; ++slot) {
    const bool used = slot < children.size();
    const Bounds box = used ? children[slot]->box : Bounds{};
    for (int axis = 0; axis < 3; ++axis) {
      node.planes[axis][0][slot] = box.lo[axis];
      node.planes[axis][1][slot] = box.hi[axis];
    }
    if (used) offsets[slot + 1] = offsets[slot] + children[slot]->bytes;
  }
  for (u32 octant = 0; octant < 8; ++octant) node.orders[octant] = far_to_near(children, octant);
  const auto write_child = [&](std::size_t slot) {
    node.children[slot] = write_subtree(geometry, *children[slot], memory, offsets[slot]);
  };
  if (draft.bytes > kParallelBytes) {
    parallel_for(children.size(), write_child);
  } else {
    for (std::size_t slot = 0; slot < children.size(); ++slot) write_child(slot);
  }
  return ref;
}

/// In huge pages where the system gives them, since rays read all over it.
std::byte* allocate_tree(std::size_t bytes) {
  constexpr std::size_t kHugePage = 1U << 21;
  const std::size_t alignment = bytes < kHugePage ? alignof(StreamNode) : kHugePage;
  bytes = ceil_div(bytes, alignment) * alignment;
  void* memory = std::aligned_alloc(alignment, bytes);
  if (memory == nullptr) throw std::bad_alloc();
  if (alignment == kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte*>(memory);
}

}  // namespace

StreamBvh::StreamBvh(RTCDevice device, const Geometry& geometry) {
  const std::unique_ptr<RTCBVHTy, decltype(&rtcReleaseBVH)> bvh(rtcNewBVH(device), rtcReleaseBVH);
  const StreamDraft* draft = draft_tree(bvh.get(), geometry);
  if (draft == nullptr) return;
  // The search asks the cache for a leaf's worth at any reference.
  memory_.reset(allocate_tree(draft->bytes + sizeof(StreamLeaf)));
  root_ = write_subtree(geometry, *draft, memory_.get(), 0);
}

}  // namespace lucida::kernels
