#include "app/lab/demos/verdict.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "kernels/core/format.h"
#include "kernels/core/hash.h"
#include "kernels/exec/buffer.h"
#include "kernels/exec/parallel.h"
#include "kernels/lab/pinned.h"

namespace lucida::lab {
namespace {

constexpr std::size_t kDownload = 1 << 22;
constexpr std::size_t kPiece = 1 << 11;

/// Calls visit(first, elements) from many threads, on pieces in host memory that cover the array.
template <class T, class Visit>
void for_each_piece(const Device& device, View<const T> array, const Visit& visit) {
  const Pinned<T> staging(device, device.is_cuda() ? std::min(array.size, kDownload) : 0);
  for (std::size_t first = 0; first < array.size; first += kDownload) {
    View<const T> part{array.data + first, std::min(kDownload, array.size - first)};
    if (device.is_cuda()) {
      copy(device, staging.view(), part);
      device.synchronize();
      part.data = staging.data();
    }
    parallel_for(ceil_div(part.size, kPiece), [&](std::size_t piece) {
      const std::size_t offset = piece * kPiece;
      visit(first + offset, std::span(part.data + offset, std::min(kPiece, part.size - offset)));
    });
  }
}

template <class T>
bool matches(T found, T expected, double tolerance) {
  if (found == expected) return true;
  if (std::isnan(expected)) return std::isfinite(found);
  return std::abs(static_cast<double>(found) - expected) <= tolerance;
}

}  // namespace

template <class T>
Verdict compare_pieces(const Device& device, View<const T> found, const Expected<T>& expected,
                       double tolerance, std::string_view name) {
  std::atomic<u64> right = 0;
  std::mutex mutex;
  struct {
    std::size_t index = SIZE_MAX;
    T found{}, expected{};
  } first_bad;
  for_each_piece(device, found, [&](std::size_t first, std::span<const T> piece) {
    std::array<T, kPiece> answer;
    expected(first, std::span(answer).first(piece.size()));
    u64 count = 0;
    for (std::size_t i = 0; i < piece.size(); ++i) count += matches(piece[i], answer[i], tolerance);
    right += count;
    if (count == piece.size()) return;
    std::size_t i = 0;
    while (matches(piece[i], answer[i], tolerance)) ++i;
    const std::scoped_lock lock(mutex);
    if (first + i < first_bad.index) first_bad = {first + i, piece[i], answer[i]};
  });
  if (right == found.size) return {true, right.load(), ""};
  const u64 wrong = found.size - right;
  return {false, right.load(),
          formatted("{}[{}] is {}, expected {}; {} of {} values {} wrong", name, first_bad.index,
                    std::isnan(first_bad.found) ? "nan" : formatted("{}", first_bad.found),
                    first_bad.expected, wrong, found.size, wrong == 1 ? "is" : "are")};
}

template Verdict compare_pieces(const Device&, View<const float>, const Expected<float>&, double,
                                std::string_view);
template Verdict compare_pieces(const Device&, View<const u32>, const Expected<u32>&, double,
                                std::string_view);

Verdict compare_picture(const Device& device, const render::Picture& found,
                        const std::function<vec4(ivec2)>& colour, double tolerance) {
  std::atomic<u64> wrong = 0;
  std::atomic<u32> checksum = 0;
  for_each_piece(device, found.pixels, [&](std::size_t i, std::span<const vec4> piece) {
    u32 sum = 0;
    u64 mismatches = 0;
    for (const vec4& pixel : piece) {
      const vec4 expected = colour(ivec2(i % found.size.x, i / found.size.x));
      bool right = true;
      for (int c = 0; c < 4; ++c) {
        right &= matches(pixel[c], expected[c], tolerance);
        sum += hash32(4 * i + c, float_bits(pixel[c]));
      }
      mismatches += right ? 0 : 1;
      ++i;
    }
    checksum += sum;
    wrong += mismatches;
  });
  if (wrong == 0) return {true, u64{checksum}, ""};
  return {false, u64{checksum}, formatted("{} of {} pixels are wrong", wrong.load(), found.pixels.size)};
}

}  // namespace lucida::lab
