#include <algorithm>
#include <bit>
#include <set>

#include "app/base/wording.h"
#include "app/viewer/diagrams/canvas.h"
#include "app/viewer/diagrams/diagrams.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::viewer::diagrams {

using namespace lab;

namespace {

constexpr int kLanes = 32;
constexpr float kRow = 1.6F;
constexpr float kMargin = 5.5F;

void draw_sectors(int offset, int stride) {
  constexpr int kSector = 8;
  const int sectors = std::max(8, (offset + (kLanes - 1) * stride) / kSector + 1);
  const Canvas canvas(7);
  const Columns lanes(canvas, kMargin, kLanes);
  const Columns memory(canvas, kMargin, sectors);
  canvas.label({0, 0.2F}, "lane");
  canvas.label({0, 5.4F}, "sector");
  std::set<int> fetched;
  for (int lane = 0; lane < kLanes; ++lane) {
    const int element = offset + lane * stride;
    const ImU32 color = group_color(element / kSector);
    fetched.insert(element / kSector);
    canvas.cell({lanes.edge(lane), 0}, {lanes.pitch, kRow}, color, std::to_string(lane));
    canvas.line({lanes.middle(lane), kRow - 0.1F}, {memory.edge((element + 0.5F) / kSector), 5.2F}, color);
  }
  for (int sector = 0; sector < sectors; ++sector) {
    canvas.cell({memory.edge(sector), 5.2F}, {memory.pitch, kRow},
                fetched.contains(sector) ? group_color(sector) : kIdle);
  }
  dim_paragraph(formatted("One warp's read fetches {} sectors of 32 bytes, and uses {}% of them.",
                          fetched.size(), 400 / fetched.size()));
}

void draw_banks(int row_length) {
  const Canvas canvas(7);
  const Columns columns(canvas, kMargin, kLanes);
  canvas.label({0, 0.2F}, "lane");
  canvas.label({0, 5.4F}, "bank");
  const bool conflict = row_length == kLanes;
  for (int lane = 0; lane < kLanes; ++lane) {
    constexpr int kColumn = 5;
    const int bank = (lane * row_length + kColumn) % kLanes;
    const ImU32 color = conflict ? kAlarm : group_color(2);
    canvas.cell({columns.edge(lane), 0}, {columns.pitch, kRow}, color, std::to_string(lane));
    canvas.line({columns.middle(lane), kRow - 0.1F}, {columns.middle(bank), 5.2F}, color);
    canvas.cell({columns.edge(lane), 5.2F}, {columns.pitch, kRow},
                !conflict || lane == kColumn ? color : kIdle, std::to_string(lane));
  }
  dim_paragraph(formatted("A warp reads tile[lane][5], which is in bank ({} * lane + 5) mod 32: {}.",
                          row_length, conflict ? "32 turns" : "one turn"));
}

void draw_branches(int paths, bool divergent) {
  constexpr float kTurn = 1.15F;
  const int rows = divergent ? paths : 1;
  const Canvas canvas(kTurn * paths);
  const Columns lanes(canvas, kMargin, kLanes);
  for (int turn = 0; turn < rows; ++turn) {
    canvas.label({0, turn * kTurn}, formatted("path {}", turn));
    for (int lane = 0; lane < kLanes; ++lane) {
      canvas.cell({lanes.edge(lane), turn * kTurn}, {lanes.pitch, kTurn},
                  lane % rows == turn ? group_color(turn) : kIdle);
    }
  }
  dim_paragraph(formatted(
      "The 32 lanes of one warp, with time running down. Grey lanes wait: {}% do useful work.", 100 / rows));
}

/// Five exchanges between lanes, on a warp whose lanes all start with 1.
void draw_shuffles(bool scan) {
  constexpr float kStep = 2.5F;
  const Canvas canvas(5 * kStep + kRow);
  const Columns lanes(canvas, kMargin, kLanes);
  for (int step = 0; step <= 5; ++step) {
    const int distance = scan ? (1 << step) / 2 : kLanes >> step;
    const float y = step * kStep;
    canvas.label({0, y + 0.1F}, step == 0 ? "start" : formatted("{} {}", scan ? "up" : "xor", distance));
    for (int lane = 0; lane < kLanes; ++lane) {
      const int source = scan ? lane - distance : lane ^ distance;
      const bool adds = step > 0 && source >= 0;
      if (adds) canvas.line({lanes.middle(source), y - kStep + 1.2F}, {lanes.middle(lane), y}, kFaint);
      const int value = scan ? std::min(lane + 1, 1 << step) : 1 << step;
      canvas.cell({lanes.edge(lane), y}, {lanes.pitch, 1.3F}, adds ? group_color(0) : kIdle,
                  std::to_string(value));
    }
  }
  dim_paragraph("Each step is one shuffle: a lane reads another lane's register, and adds it to its own.");
}

void draw_vote() {
  constexpr u32 kVotes = 0x8c51a6d3;
  const Canvas canvas(3 * kRow);
  const Columns lanes(canvas, kMargin, kLanes);
  canvas.label({0, 0.2F}, "condition");
  for (int lane = 0; lane < kLanes; ++lane) {
    const bool yes = (kVotes >> lane & 1) != 0;
    canvas.cell({lanes.edge(lane), 0}, {lanes.pitch, kRow}, yes ? group_color(2) : kIdle, yes ? "1" : "0");
    canvas.line({lanes.middle(lane), kRow - 0.1F}, {lanes.middle(lane), 2 * kRow},
                yes ? group_color(2) : kIdle);
  }
  canvas.label({0, 2 * kRow + 0.2F}, "ballot");
  canvas.cell({kMargin, 2 * kRow}, {kLanes * lanes.pitch, kRow}, group_color(0),
              formatted("0x{:08x}, with {} bits set", kVotes, std::popcount(kVotes)));
  dim_paragraph("One instruction gives every lane a word with a bit from each lane, lane 0 the lowest.");
}

}  // namespace

void draw_vector_add(const Params& params) {
  constexpr int kElements = 30;
  constexpr int kBlock = 4;
  struct Layout {
    int blocks, at_once;
    const char* formula;
  };
  static constexpr Layout kLayouts[] = {
      {1, 1, "i = threadIdx.x + trip * blockDim.x"},
      {8, 1, "i = blockIdx.x * blockDim.x + threadIdx.x"},
      {3, 1, "i = (blockIdx.x + trip * gridDim.x) * blockDim.x + threadIdx.x"},
      {2, 4, "i = 4 * (blockIdx.x * blockDim.x + threadIdx.x), and the next three"}};
  const Layout& layout =
      kLayouts[pick("variant", {"one block", "thread per element", "grid-stride", "vector loads"})];
  const Canvas canvas(4 * kRow + 0.4F);
  const Columns columns(canvas, kMargin, 32);
  const auto row = [&](int index, const char* name, int span, const auto& cell_of) {
    const float y = index * kRow + (index == 3 ? 0.4F : 0);
    canvas.label({0, y + 0.2F}, name);
    for (int i = 0; i < 32; i += span) {
      const auto [color, number] = cell_of(i);
      canvas.cell({columns.edge(i), y}, {std::min(span, 32 - i) * columns.pitch, kRow}, color,
                  std::to_string(number));
    }
  };
  const int per_block = kBlock * layout.at_once;
  const int per_trip = per_block * layout.blocks;
  const auto color_of = [&](int i) { return i < kElements ? group_color(i % per_trip / per_block) : kIdle; };
  row(0, "trip", per_trip, [&](int i) { return std::pair(kIdle, i / per_trip); });
  row(1, "blockIdx", per_block, [&](int i) { return std::pair(color_of(i), i % per_trip / per_block); });
  row(2, "threadIdx", layout.at_once,
      [&](int i) { return std::pair(color_of(i), i % per_block / layout.at_once); });
  row(3, "element i", 1, [&](int i) { return std::pair(color_of(i), i); });
  const std::int64_t length = params[&VectorAddSettings::length];
  const std::int64_t block = params[&VectorAddSettings::block];
  dim_paragraph(
      formatted("{}. Drawn for 30 elements and a grid of {} x 4 threads. A thread for each of your {} "
                "elements takes {} of {}.",
                layout.formula, layout.blocks, length, counted(ceil_div(length, block), "block"), block));
}

void draw_memory(const Params& params) {
  const int view = pick("pattern", {"coalesced", "offset", "strided", "32x32 tile", "32x33 tile"});
  if (view >= 3) return draw_banks(kLanes + view - 3);
  draw_sectors(view == 1 ? params[&MemorySettings::offset] : 0,
               view == 2 ? params[&MemorySettings::stride] : 1);
}

void draw_warp(const Params& params) {
  const int view = pick("view", {"divergent", "warp-uniform", "sum", "vote", "scan"});
  if (view < 2) return draw_branches(params[&WarpSettings::paths], view == 0);
  if (view == 3) return draw_vote();
  draw_shuffles(view == 4);
}

void draw_unroll(const Params& /*params*/) {
  constexpr int kTrips = 16;
  constexpr int kWait = 5;
  const Canvas canvas(5 * kRow);
  const Columns time(canvas, kMargin, kTrips * (kWait + 2));
  for (int row = 0; row < 5; ++row) {
    const int factor = 1 << row;
    const float y = row * kRow;
    canvas.label({0, y + 0.2F}, formatted("unroll {}", factor));
    int now = 0;
    const auto spend = [&](int cells, int length, ImU32 color) {
      for (int i = 0; i < cells; ++i, now += length)
        canvas.cell({time.edge(now), y}, {length * time.pitch, 1.4F}, color);
    };
    for (int trip = 0; trip < kTrips; trip += factor) {
      spend(factor, 1, group_color(0));
      spend(1, kWait, kIdle);
      spend(factor, 1, group_color(1));
    }
  }
  dim_paragraph(
      "One thread's 16 elements over time: loads in blue, waiting for memory in grey, stores in orange. With "
      "enough other warps to fill the waits, the whole GPU gains little.");
}

}  // namespace lucida::viewer::diagrams
