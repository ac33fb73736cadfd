// One ray's search is a chain of waits: for memory, for each test's result, and for the branch that hangs on
// it. Here a step has no such branch. It ends by prefetching the ray's next node or leaf and listing the ray
// for the next round, so the steps of different rays overlap. Children are pushed in an order that is stored
// for each octant, after Fuetterling and others 2017.
#include "kernels/accel/stream_search.h"

#include <array>
#include <bit>
#include <utility>

#include <immintrin.h>

#include "kernels/exec/avx2.h"

namespace lucida::kernels {
namespace {

/// Rays in flight: enough to hide a miss of the cache, and few enough that what they prefetch stays in it.
constexpr u32 kWalks = 32;
/// Lies under each stack. It is not a leaf.
constexpr StreamRef kWalkDone = kNone - 1;

/// By a mask of lanes, the numbers of those lanes, a byte each.
constexpr std::array<u64, 256> kSetLanes = [] {
  std::array<u64, 256> table{};
  for (u32 mask = 0; mask < 256; ++mask) {
    for (int lane = kStreamLanes - 1; lane >= 0; --lane) {
      if ((mask >> lane & 1U) != 0) table[mask] = table[mask] << 8 | lane;
    }
  }
  return table;
}();

/// A ray on its way through the tree.
struct alignas(64) StreamWalk {
  /// With room to write a whole vector, and so that a walk takes an odd number of cache lines.
  static constexpr int kStackSize = (kStreamLanes - 1) * kMaxStreamDepth + 4 * kStreamLanes;

  /// A plane at p is crossed at p * inverse + offset. The two offsets allow for rounding.
  alignas(16) float inverse[4];
  alignas(16) float entry_offset[4];
  alignas(16) float exit_offset[4];
  /// The triangle test's, as in TriangleRay: with the axes rotated so that z is the direction's largest.
  alignas(16) float origin[4];
  alignas(16) float shear[4];
  /// In floats from the start of a node's planes or a leaf's corners.
  u8 entry_planes[3];
  u8 exit_planes[3];
  u8 rotated_axes[3];
  u8 octant;
  /// Nothing that starts farther than this matters.
  float reach;
  u32 ray;
  StreamRef next;
  /// The entries on the stack.
  u32 size;
  alignas(64) StreamRef refs[kStackSize];
  float entries[kStackSize];
};

/// The walks that take each kind of step in a round.
struct StreamRound {
  std::array<StreamWalk*, kWalks + 1> at_node;
  std::array<StreamWalk*, kWalks + 1> at_leaf;
};

LUCIDA_AVX2 inline __m256i set_lanes(u32 mask) {
  return _mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(&kSetLanes[mask])));
}

LUCIDA_AVX2 inline __m256i load_refs(const StreamRef* refs) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(refs));
}

/// Pushes as many of the listed `lanes` as `mask` has bits, and returns the stack's size.
LUCIDA_AVX2 inline u32 push_lanes(StreamWalk& walk, u32 size, __m256i refs, __m256 entries, __m256i lanes,
                                  u32 mask) {
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(walk.refs + size), _mm256_permutevar8x32_epi32(refs, lanes));
  _mm256_storeu_ps(walk.entries + size, _mm256_permutevar8x32_ps(entries, lanes));
  return size + std::popcount(mask);
}

LUCIDA_AVX2 inline void start_walk(StreamWalk& walk, const Ray& ray) {
  const __m128 sign = _mm_set1_ps(-0.0F);
  const __m128 origin = _mm_load_ps(&ray.origin.x);
  const __m128 direction = _mm_load_ps(&ray.direction.x);
  const __m128 size = _mm_andnot_ps(sign, direction);
  const __m128 inverse =
      _mm_set1_ps(1) / _mm_or_ps(_mm_max_ps(size, _mm_set1_ps(1e-18F)), _mm_and_ps(sign, direction));
  const __m128 offset = -origin * inverse;
  const __m128 rounding = _mm_andnot_ps(sign, offset) * 0x1.1p-23F;
  _mm_store_ps(walk.inverse, inverse);
  _mm_store_ps(walk.entry_offset, offset - rounding);
  _mm_store_ps(walk.exit_offset, offset + rounding);
  const u32 octant = _mm_movemask_ps(direction) & 7U;
  walk.octant = octant;

  const u32 z_largest = size[2] >= glm::max(size[0], size[1]) ? 1 : 0;
  const u32 x_axis = (1 - z_largest) * (size[0] >= size[1] ? 1 : 2);
  static constexpr std::array<int, 6> kCycle{0, 1, 2, 0, 1, 2};
  const __m128i rotation = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&kCycle[x_axis]));
  const __m128 rotated = _mm_permutevar_ps(direction, rotation);
  const __m128 scale = _mm_set1_ps(1) / _mm_permute_ps(rotated, 0xaa);
  _mm_store_ps(walk.origin, _mm_permutevar_ps(origin, rotation));
  _mm_store_ps(walk.shear, _mm_blend_ps(-rotated * scale, scale, 4));
  for (u32 axis = 0; axis < 3; ++axis) {
    walk.entry_planes[axis] = (2 * axis + (octant >> axis & 1U)) * kStreamLanes;
    walk.exit_planes[axis] = walk.entry_planes[axis] ^ kStreamLanes;
    walk.rotated_axes[axis] = kCycle[x_axis + axis] * 3 * kStreamLanes;
  }
  // A NaN could meet even the empty boxes of unused slots.
  const bool finite = (_mm_movemask_ps(_mm_cmplt_ps(rounding, _mm_set1_ps(kInfinity))) & 7) == 7;
  walk.reach = finite ? glm::min(ray.t_max, 1e37F) : -1;
  walk.refs[0] = kWalkDone;
  walk.entries[0] = 0;
  walk.size = 1;
}

/// Pushes the children that the ray meets, the nearest last, and returns the stack's size.
LUCIDA_AVX2 inline u32 step_in_node(StreamWalk& walk, const StreamNode& node) {
  const auto* planes = reinterpret_cast<const float*>(node.planes);
  __m256 entries[3];
  __m256 exits[3];
  for (int axis = 0; axis < 3; ++axis) {
    const __m256 inverse = _mm256_set1_ps(walk.inverse[axis]);
    entries[axis] = _mm256_fmadd_ps(_mm256_load_ps(planes + walk.entry_planes[axis]), inverse,
                                    _mm256_set1_ps(walk.entry_offset[axis]));
    exits[axis] = _mm256_fmadd_ps(_mm256_load_ps(planes + walk.exit_planes[axis]), inverse,
                                  _mm256_set1_ps(walk.exit_offset[axis]));
  }
  // Floats that are not negative order as integers do, which is quicker. A negative exit misses either way.
  const auto bits = [](const __m256& x) -> const __m256i& { return reinterpret_cast<const __m256i&>(x); };
  const __m256i entry = _mm256_max_epi32(_mm256_max_epi32(bits(entries[0]), bits(entries[1])),
                                         _mm256_max_epi32(bits(entries[2]), _mm256_setzero_si256()));
  const __m256i exit =
      _mm256_min_epi32(_mm256_min_epi32(bits(exits[0]), bits(exits[1])),
                       _mm256_min_epi32(bits(exits[2]), _mm256_set1_epi32(std::bit_cast<int>(walk.reach))));
  constexpr int kRoundingSteps = 16;
  const __m256i meets = _mm256_cmpgt_epi32(_mm256_add_epi32(exit, _mm256_set1_epi32(kRoundingSteps)), entry);

  const __m256i order = _mm256_srlv_epi32(_mm256_set1_epi32(static_cast<int>(node.orders[walk.octant])),
                                          _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
  const u32 mask = _mm256_movemask_ps(_mm256_permutevar8x32_ps(_mm256_castsi256_ps(meets), order));
  return push_lanes(walk, walk.size, load_refs(node.children), _mm256_castsi256_ps(entry),
                    _mm256_permutevar8x32_epi32(order, set_lanes(mask)), mask);
}

/// Takes what starts beyond its reach off the stack.
LUCIDA_AVX2 inline void prune_stack(StreamWalk& walk) {
  u32 kept = 0;
  for (u32 first = 0; first < walk.size; first += kStreamLanes) {
    const __m256 entries = _mm256_loadu_ps(walk.entries + first);
    const u32 mask =
        _bzhi_u32(_mm256_movemask_ps(_mm256_cmp_ps(entries, _mm256_set1_ps(walk.reach), _CMP_LE_OQ)),
                  glm::min<u32>(walk.size - first, kStreamLanes));
    kept = push_lanes(walk, kept, load_refs(walk.refs + first), entries, set_lanes(mask), mask);
  }
  walk.size = kept;
}

/// A leaf's triangles that a ray meets within its reach.
struct StreamCandidates {
  __m256 t;
  __m256 u;
  __m256 v;
  StreamWalk* walk;
  const StreamLeaf* leaf;
  u32 lanes;
};

/// TriangleRay::intersect(), a triangle to a lane, and rounded alike.
LUCIDA_AVX2 inline void step_in_leaf(StreamWalk& walk, const StreamLeaf& leaf, StreamCandidates& found) {
  __m256 x[3];
  __m256 y[3];
  __m256 z[3];
  for (int i = 0; i < 3; ++i) {
    const float* corner = reinterpret_cast<const float*>(leaf.corners) + i * kStreamLanes;
    z[i] = _mm256_load_ps(corner + walk.rotated_axes[2]) - walk.origin[2];
    x[i] = _mm256_fmadd_ps(z[i], _mm256_set1_ps(walk.shear[0]),
                           _mm256_load_ps(corner + walk.rotated_axes[0]) - walk.origin[0]);
    y[i] = _mm256_fmadd_ps(z[i], _mm256_set1_ps(walk.shear[1]),
                           _mm256_load_ps(corner + walk.rotated_axes[1]) - walk.origin[1]);
  }
  const __m256 a = x[2] * y[1] - y[2] * x[1];
  const __m256 b = x[0] * y[2] - y[0] * x[2];
  const __m256 c = x[1] * y[0] - y[1] * x[0];
  const __m256 scale = 1.0F / (a + b + c);
  found.t = _mm256_fmadd_ps(a, z[0], _mm256_fmadd_ps(b, z[1], c * z[2])) * scale * walk.shear[2];
  found.u = b * scale;
  found.v = c * scale;
  const auto inside =
      (_mm256_min_ps(_mm256_min_ps(a, b), c) >= 0) | (_mm256_max_ps(_mm256_max_ps(a, b), c) <= 0);
  found.lanes =
      _mm256_movemask_ps(reinterpret_cast<__m256>(inside & (found.t > 0) & (found.t <= walk.reach)));
  found.walk = &walk;
  found.leaf = &leaf;
}

template <bool kAnyHit>
LUCIDA_AVX2 inline void take_best(const StreamCandidates& found, const Ray& ray, StreamFilter filter,
                                  Hit& best) {
  // Boxes a little beyond a hit are still searched, since rounding may put a tie there.
  constexpr float kTieReach = 1 + 1e-5F;
  StreamWalk& walk = *found.walk;
  for (u32 lanes = found.lanes; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const Hit hit{found.t[lane], found.u[lane], found.v[lane], found.leaf->faces[lane]};
    if (!(hit.t < best.t || (hit.t == best.t && hit.primitive > best.primitive))) continue;
    if (filter.accept != nullptr && !filter.accept(filter.context, ray, hit)) continue;
    best = hit;
    walk.reach = hit.t * kTieReach;
    if (kAnyHit) {
      walk.size = 1;
      return;
    }
  }
  if (!kAnyHit) prune_stack(walk);
}

template <bool kAnyHit>
LUCIDA_AVX2 void search_stream(const StreamBvh& bvh, std::span<const Ray> rays, StreamFilter filter,
                               Hit* hits) {
  for (std::size_t i = 0; i < rays.size(); ++i) hits[i] = {rays[i].t_max, 0, 0, kNone};
  if (bvh.root() == kNone) return;
  const std::byte* memory = bvh.data();
  std::array<StreamWalk, kWalks> walks;
  std::array<StreamCandidates, kWalks + 1> candidates;
  std::array<StreamWalk*, kWalks + 1> idle;
  std::array<StreamRound, 2> rounds;
  for (u32 i = 0; i < kWalks; ++i) idle[i] = &walks[i];
  StreamRound* coming = &rounds[0];
  StreamRound* current = &rounds[1];
  std::size_t idles = kWalks;
  std::size_t nodes = 0;
  std::size_t leaves = 0;

  // The walk is written to every list, and counted in one.
  const auto list = [&](StreamWalk& walk, StreamRef ref) {
    const std::size_t leaf = ref & kStreamLeaf;
    const std::size_t done = ref == kWalkDone ? 1 : 0;
    walk.next = ref - leaf;
    const std::byte* ahead = memory + (walk.next & (done - 1)) * kStreamUnit;
    for (std::size_t line = 0; line < sizeof(StreamNode); line += 64) __builtin_prefetch(ahead + line);
    __builtin_prefetch(ahead + leaf * sizeof(StreamNode));
    coming->at_node[nodes] = coming->at_leaf[leaves] = idle[idles] = &walk;
    nodes += 1 - leaf - done;
    leaves += leaf;
    idles += done;
  };
  const auto pop = [&list](StreamWalk& walk, u32 size) {
    walk.size = size - 1;
    list(walk, walk.refs[size - 1]);
  };

  for (u32 next_ray = 0; next_ray < rays.size() || idles < kWalks;) {
    for (; idles > 0 && next_ray < rays.size(); ++next_ray) {
      StreamWalk& walk = *idle[--idles];
      start_walk(walk, rays[next_ray]);
      walk.ray = next_ray;
      list(walk, bvh.root());
    }
    std::swap(coming, current);
    const std::span at_node(current->at_node.data(), std::exchange(nodes, 0));
    const std::span at_leaf(current->at_leaf.data(), std::exchange(leaves, 0));
    std::size_t struck = 0;
    for (StreamWalk* walk : at_leaf) {
      step_in_leaf(*walk, *reinterpret_cast<const StreamLeaf*>(memory + walk->next * kStreamUnit),
                   candidates[struck]);
      struck += candidates[struck].lanes != 0 ? 1 : 0;
    }
    for (const StreamCandidates& found : std::span(candidates.data(), struck))
      take_best<kAnyHit>(found, rays[found.walk->ray], filter, hits[found.walk->ray]);
    for (StreamWalk* walk : at_node)
      walk->size =
          step_in_node(*walk, *reinterpret_cast<const StreamNode*>(memory + walk->next * kStreamUnit));
    for (StreamWalk* walk : at_leaf) pop(*walk, walk->size);
    for (StreamWalk* walk : at_node) pop(*walk, walk->size);
  }
}

}  // namespace

void stream_closest_hits(const StreamBvh& bvh, std::span<const Ray> rays, StreamFilter filter, Hit* hits) {
  search_stream<false>(bvh, rays, filter, hits);
}

void stream_any_hits(const StreamBvh& bvh, std::span<const Ray> rays, StreamFilter filter, Hit* hits) {
  search_stream<true>(bvh, rays, filter, hits);
}

}  // namespace lucida::kernels
