#include "app/scene/patterns.h"

#include "app/scene/tiling_noise.h"
#include "kernels/exec/parallel.h"

namespace lucida::scene {
namespace {

using glm::smoothstep;

struct Texel {
  /// sRGB, in which shades mix as a painter expects.
  vec3 color{1};
  float roughness = 1;
  /// In tiles.
  float height = 0;
  /// A slope that no height accounts for.
  vec2 tilt{0};
};

struct Species {
  /// Of the wood that grows in spring and in summer, in sRGB bytes.
  vec3 early;
  vec3 late;
  /// To a tile; a multiple of 8.
  int rings;
  /// How far the rings wander, in tiles, and so how many close into arches.
  float figure;
  float pores;
  /// Broad bands of darker heartwood.
  float streaks;
  u32 seed;
};

/// A flat-sawn board: the growth rings are the contours of a ramp plus noise that is long with the grain.
Texel wood(vec2 p, const Species& species) {
  const u32 seed = 16 * species.seed;
  const auto rings = static_cast<float>(species.rings);
  float age =
      p.y + species.figure * gradient_noise(p, {1, 3}, seed) + 0.012F * fractal_noise(p, {2, 7}, 3, seed + 1);
  const auto by_age = [&](int cells, u32 salt) {
    return gradient_noise({0.37F, age}, {1, cells}, seed + salt);
  };
  const float band = by_age(species.rings / 8, 2) + 0.6F * by_age(species.rings / 2, 3);
  age += (0.55F * by_age(species.rings / 2, 4) + 0.13F * gradient_noise(p, {14, 230}, seed + 5)) / rings;
  const float season = glm::fract(age * rings);
  const float strength =
      0.55F + 0.45F * unit_float(lattice_hash({0, std::floor(age * rings)}, {1, species.rings}, seed));
  const float late = strength * sqr(smoothstep(0.1F, 0.9F, season)) * smoothstep(1.0F, 0.88F, season);

  const vec2 along(p.x, p.y + 0.006F * gradient_noise(p, {2, 7}, seed + 1));
  const float fibre =
      0.6F * fractal_noise(along, {3, 70}, 2, seed + 6) + 0.6F * gradient_noise(along, {10, 380}, seed + 7);
  const float pore = species.pores *
                     smoothstep(0.35F, 0.8F, gradient_noise(along, {44, 420}, seed + 8) + 0.4F * late - 0.1F);
  const float shade = 0.2F + 0.62F * late + 0.17F * fibre + species.streaks * band +
                      0.1F * gradient_noise(p, {2, 5}, seed + 9);
  return {mix(species.early, species.late, glm::clamp(shade, -0.1F, 1.2F)) / 255.0F * (1 - 0.24F * pore),
          0.74F + 0.05F * fibre + 0.2F * pore, -1.5e-4F * pore + 2e-5F * fibre};
}

/// Pebbles of two sizes, between creases.
Texel leather(vec2 p) {
  const vec2 bent = p + 0.005F * vec2(fractal_noise(p, {24, 24}, 2, 1), fractal_noise(p, {24, 24}, 2, 2));
  const NearestSites coarse(bent, 44, 3);
  const NearestSites fine(bent, 97, 4);
  const auto plump = [](const NearestSites& sites) {
    return 1 - std::exp(-5 * (sites.second - sites.first));
  };
  const float crease_depth = 0.7F + 0.35F * gradient_noise(p, {30, 30}, 5);
  const float top = 1 - crease_depth * (1 - plump(coarse)) - 0.3F * (1 - plump(fine));
  const float mottle = fractal_noise(p, {3, 3}, 4, 6);
  return {vec3(0.8F + 0.13F * top + 0.045F * mottle), 0.92F - 0.2F * top + 0.04F * mottle,
          1.3e-3F * top + 1.2e-3F * gradient_noise(p, {9, 14}, 7)};
}

/// The thread that is uppermost at a point of a weave.
struct Thread {
  /// It runs along V.
  bool warp;
  /// From 0 where it dives or at its edge, to 1.
  float top;
  /// Its own unevenness, from about -1 to 1.
  float slub;

  /// Each warp passes over `over` wefts of every `repeat`, one further on than its neighbour. `count` is a
  /// multiple of `repeat`.
  Thread(vec2 p, int count, int over, int repeat) {
    const vec2 scaled = p * static_cast<float>(count);
    const ivec2 cell(floor(scaled));
    const vec2 f = scaled - vec2(cell);
    const int phase = ((cell.x + cell.y) % repeat + repeat) % repeat;
    warp = phase < over;
    const float along = warp ? (static_cast<float>(phase) + f.y) / static_cast<float>(over)
                             : (static_cast<float>(phase - over) + f.x) / static_cast<float>(repeat - over);
    const auto arch = [](float t) { return safe_sqrt(4 * t * (1 - t)); };
    top = arch(warp ? f.x : f.y) * (0.35F + 0.65F * arch(along));
    const vec2 on_thread(warp ? p.y : p.x,
                         (static_cast<float>(warp ? cell.x : cell.y) + 0.5F) / static_cast<float>(count));
    slub = gradient_noise(on_thread, {5, 2 * count - 1}, warp ? 1 : 2) +
           0.5F * gradient_noise(on_thread, {21, 2 * count - 1}, warp ? 3 : 4);
  }
};

vec2 slackened(vec2 p) {
  return p + 0.0018F * vec2(gradient_noise(p, {9, 14}, 8), gradient_noise(p, {14, 9}, 9));
}

Texel linen(vec2 p) {
  const Thread thread(slackened(p), 80, 1, 2);
  const float fuzz = gradient_noise(p, {300, 300}, 5);
  return {vec3(0.66F + 0.24F * thread.top + 0.1F * thread.slub + 0.03F * fuzz), 1,
          2.4e-3F * thread.top * (1 + 0.3F * thread.slub)};
}

/// A 3/1 twill of indigo warps and pale wefts.
Texel denim(vec2 p) {
  const Thread thread(slackened(p), 112, 3, 4);
  const float wear = 0.14F * thread.slub + 0.05F * fractal_noise(p, {4, 3}, 3, 5);
  const float pale = clamp01((thread.warp ? 0.12F : 0.55F) + wear * (thread.warp ? 1 : 2));
  return {mix(vec3(30, 52, 92), vec3(178, 194, 214), pale) / 255.0F * (0.68F + 0.32F * thread.top), 1,
          1.8e-3F * thread.top};
}

/// A 2/2 twill of flat tows.
Texel carbon(vec2 p) {
  const Thread tow(p, 24, 2, 4);
  const float filament = gradient_noise(p, tow.warp ? ivec2(330, 12) : ivec2(12, 330), 1);
  return {vec3((tow.warp ? 0.55F : 0.9F) * (0.45F + 0.55F * tow.top) + 0.08F * filament),
          tow.warp ? 1.0F : 0.8F, 2.4e-3F * tow.top + 1e-4F * filament};
}

Texel brushed(vec2 p) {
  const float fine = gradient_noise(p, {4, 480}, 1) + 0.7F * gradient_noise(p, {9, 310}, 2);
  const float broad = fractal_noise(p, {2, 50}, 3, 3);
  return {vec3(0.93F + 0.035F * fine + 0.02F * broad), 0.84F + 0.09F * fine + 0.05F * broad, 4e-5F * fine};
}

Texel hammered(vec2 p) {
  const NearestSites dent(p + 0.004F * vec2(gradient_noise(p, {12, 12}, 1), gradient_noise(p, {12, 12}, 2)),
                          14, 3);
  return {vec3(0.97F - 0.05F * dent.first), 0.85F + 0.1F * fractal_noise(p, {10, 10}, 3, 4),
          9e-3F * sqr(dent.first)};
}

/// Aluminium flakes that lie almost flat in a paint.
Texel flakes(vec2 p) {
  const u32 bits = NearestSites(p, 200, 1).bits;
  const float shine = unit_float(hash32(bits));
  return {vec3(0.9F + 0.1F * shine), 1 - 0.35F * shine * shine, 0, 0.24F * (unit_pair(bits) - 0.5F)};
}

Texel texel_of(Pattern pattern, vec2 p) {
  switch (pattern) {
    case Pattern::kOak:
      return wood(p, {{204, 166, 116}, {146, 104, 62}, 40, 0.13F, 1, 0.1F, 1});
    case Pattern::kWalnut:
      return wood(p, {{122, 86, 58}, {58, 37, 26}, 48, 0.15F, 0.8F, 0.2F, 2});
    case Pattern::kMaple:
      return wood(p, {{230, 206, 166}, {198, 162, 116}, 48, 0.12F, 0.15F, 0.12F, 3});
    case Pattern::kCherry:
      return wood(p, {{178, 110, 68}, {122, 62, 36}, 56, 0.14F, 0.3F, 0.15F, 4});
    case Pattern::kPine:
      return wood(p, {{234, 202, 146}, {178, 114, 56}, 24, 0.16F, 0, 0.06F, 5});
    case Pattern::kRosewood:
      return wood(p, {{116, 54, 36}, {34, 17, 15}, 64, 0.1F, 0.7F, 0.36F, 6});
    case Pattern::kLeather:
      return leather(p);
    case Pattern::kLinen:
      return linen(p);
    case Pattern::kDenim:
      return denim(p);
    case Pattern::kCarbon:
      return carbon(p);
    case Pattern::kBrushed:
      return brushed(p);
    case Pattern::kHammered:
      return hammered(p);
    case Pattern::kFlakes:
      return flakes(p);
    case Pattern::kNone:
      break;
  }
  return {};
}

Rgba8 opaque_bytes(vec3 shares) {
  const glm::u8vec3 bytes(255.0F * glm::clamp(shares, 0.0F, 1.0F) + 0.5F);
  return {bytes.x, bytes.y, bytes.z, 255};
}

}  // namespace

PatternImages paint_pattern(Pattern pattern, int pixels) {
  const ivec2 size(pixels);
  const auto each_pixel = [pixels](const auto& visit) {
    parallel_for(pixels, [&](std::size_t y) {
      for (int x = 0; x < pixels; ++x) visit(x, static_cast<int>(y));
    });
  };
  Image<Texel> texels(size);
  each_pixel([&](int x, int y) { texels.at(x, y) = texel_of(pattern, (vec2(x, y) + 0.5F) / vec2(size)); });

  PatternImages images{Image8(size), Image8(size), Image8(size)};
  const auto height = [&](int x, int y) {
    return texels.at((x + pixels) % pixels, (y + pixels) % pixels).height;
  };
  each_pixel([&](int x, int y) {
    const Texel& texel = texels.at(x, y);
    // A normal map's Y points to the top of the picture.
    const vec2 downhill(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1));
    images.base_color.at(x, y) = opaque_bytes(texel.color);
    images.roughness.at(x, y) = opaque_bytes(vec3(texel.roughness));
    images.normal.at(x, y) =
        opaque_bytes(0.5F + 0.5F * normalize(vec3(0.5F * vec2(size) * downhill + texel.tilt, 1)));
  });
  return images;
}

}  // namespace lucida::scene
