#include <algorithm>
#include <array>
#include <numeric>

#include "app/lab/demos/demo_settings.h"
#include "app/lab/demos/lab_demos.h"
#include "app/lab/demos/table.h"
#include "kernels/exec/buffer.h"
#include "kernels/lab/inputs.h"
#include "kernels/lab/warp.h"

namespace lucida::lab {
namespace {

using Group = std::array<u32, kWarp>;

Group sums(Group x) {
  x.fill(std::reduce(x.begin(), x.end()));
  return x;
}

Group votes(Group x) {
  x.fill(std::ranges::count_if(x, [](u32 value) { return value >= 0x80000000U; }));
  return x;
}

Group scan(Group x) {
  std::inclusive_scan(x.begin(), x.end(), x.begin());
  return x;
}

Expected<u32> repeated(Group (*collective)(Group), u32 repeats) {
  return [=](std::size_t first, std::span<u32> out) {
    for (std::size_t start = 0; start < out.size(); start += kWarp) {
      const std::size_t count = std::min<std::size_t>(kWarp, out.size() - start);
      Group x{};
      for (std::size_t lane = 0; lane < count; ++lane) x[lane] = random_word(first + start + lane, 1);
      for (u32 repeat = 0; repeat < repeats; ++repeat) {
        const Group together = collective(x);
        for (std::size_t lane = 0; lane < count; ++lane)
          x[lane] = x[lane] * kCollectiveFactor + together[lane];
      }
      std::copy_n(x.begin(), count, &out[start]);
    }
  };
}

/// Any number of rounds of x * factor + 1 is one multiplication and one addition.
auto closed_form(u32 paths, u32 rounds) {
  std::array<u32, kMostPaths> scale{};
  std::array<u32, kMostPaths> shift{};
  for (u32 path = 0; path < paths; ++path) {
    scale[path] = 1;
    for (u32 round = 0; round < rounds; ++round) {
      shift[path] += scale[path];
      scale[path] *= path_factor(path);
    }
  }
  return [=](u64 i) { return random_word(i, 1) * scale[i % paths] + shift[i % paths]; };
}

void bench_warp(const Device& device, const DemoInput& input, const render::ResultSink& sink) {
  const std::size_t n = input.params[&WarpSettings::length];
  const u32 paths = input.params[&WarpSettings::paths];
  const u32 rounds = input.params[&WarpSettings::rounds];
  const u32 repeats = input.params[&WarpSettings::repeats];
  Table table(device, input.params, sink);
  for (const Device& on : table.devices(8.0 * n)) {
    const Buffer<u32> in(on, n);
    const Buffer<u32> out(on, n);
    fill_random(on, in.view(), 1);
    const auto spoil = [&] { poison(on, out.view()); };
    table.measure(on, branch_variants(), {in.data(), out.data(), n, paths, rounds},
                  {.spoil = spoil,
                   .check = [&] { return compare(on, out.view(), closed_form(paths, rounds)); },
                   .problem = "Branches"});
    const auto measure = [&](const char* problem, Variants<Collective> variants, Group (*collective)(Group)) {
      const auto check = [&] { return compare_pieces<u32>(on, out.view(), repeated(collective, repeats)); };
      table.measure(on, variants, {in.data(), out.data(), n, repeats},
                    {.spoil = spoil, .check = check, .problem = problem});
    };
    measure("Sum", sum_variants(), sums);
    measure("Vote", vote_variants(), votes);
    measure("Scan", scan_variants(), scan);
  }
}

}  // namespace

const Fields<WarpSettings>& WarpSettings::fields() {
  static const Fields<WarpSettings> fields = [] {
    using S = WarpSettings;
    Declarations<S> d;
    d.number(&S::length, "warp.length", "Length", 0, kLongest, "Elements in each array.");
    d.number(&S::paths, "warp.paths", "Paths", 1, kMostPaths, "Ways that the branch can go.");
    d.number(&S::rounds, "warp.rounds", "Rounds", 0, 1 << 16, "Multiplications on each path.");
    d.number(&S::repeats, "warp.repeats", "Repeats", 1, 1024,
             "Times that each sum, vote or scan is applied.");
    return d.take();
  }();
  return fields;
}

DemoInfo warp_demo() {
  return {
      .name = "warp",
      .title = "Warps",
      .explanation =
          "The 32 threads of a warp share one instruction at a time. Where they branch apart, the warp runs "
          "each path in turn with the other lanes idle. In return they can pass registers to each other "
          "with no memory in between: shuffles, votes and the scans built from them.",
      .params = params_of<WarpSettings>(),
      .bench = bench_warp};
}

}  // namespace lucida::lab
