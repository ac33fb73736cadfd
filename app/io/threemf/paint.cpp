#include "app/io/threemf/paint.h"

#include <charconv>

namespace lucida::io::threemf {

// The code is hexadecimal digits, read from its end, depth first. A digit's low two bits are how many sides
// are halved. Its high two are the corner that the split starts from, or for a leaf the extruder, where 3
// says that further digits are to be added.
std::vector<PaintedPiece> decode_paint(std::string_view code) {
  bool broken = false;
  const auto next_digit = [&] {
    u32 digit = 0;
    broken = broken || code.empty() ||
             std::from_chars(&code.back(), &code.back() + 1, digit, 16).ec != std::errc();
    if (!broken) code.remove_suffix(1);
    return digit;
  };

  std::vector<PaintedPiece> pieces;
  std::vector<std::array<vec3, 3>> pending = {{vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)}};
  while (!pending.empty()) {
    const std::array<vec3, 3> whole = pending.back();
    pending.pop_back();
    const u32 digit = next_digit();
    const u32 halved = digit & 3U;
    u32 high = digit >> 2U;
    if (halved == 0) {
      // Some scripts write a lone "C" for "0C".
      for (u32 more = high == 3 ? 15 : 0; more == 15 && !code.empty(); high += more) more = next_digit();
      pieces.push_back({whole, high});
    } else {
      const vec3 a = whole[high % 3];
      const vec3 b = whole[(high + 1) % 3];
      const vec3 c = whole[(high + 2) % 3];
      const vec3 ab = (a + b) / 2.0F;
      const vec3 bc = (b + c) / 2.0F;
      const vec3 ca = (c + a) / 2.0F;
      if (halved == 1) pending.insert(pending.end(), {{a, b, bc}, {bc, c, a}});
      if (halved == 2) pending.insert(pending.end(), {{a, ab, ca}, {ab, b, ca}, {b, c, ca}});
      if (halved == 3) pending.insert(pending.end(), {{a, ab, ca}, {ab, b, bc}, {bc, c, ca}, {ab, bc, ca}});
    }
    if (broken) return {};
  }
  return pieces;
}

}  // namespace lucida::io::threemf
