#include <algorithm>
#include <array>

#include "app/viewer/diagrams/canvas.h"
#include "app/viewer/diagrams/diagrams.h"
#include "app/viewer/widgets/number_fields.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::viewer::diagrams {

using namespace lab;

namespace {

constexpr float kCell = 1.4F;
constexpr float kStep = 2.6F;
constexpr float kTreeMargin = 5.5F;

enum class Scheme { kNeighbours, kSequential, kTwoEach, kShuffles };

/// The cell whose value `cell` adds to its own in a step from 1 to 4, or -1 if its thread rests.
int partner(Scheme scheme, int step, int cell) {
  if (scheme == Scheme::kNeighbours) return cell % (1 << step) == 0 ? cell + (1 << step) / 2 : -1;
  const int half = 16 >> step;
  return cell < half ? cell + half : -1;
}

int step_control(int last) {
  int step = remembered("step", last);
  if (ImGui::ArrowButton("back", ImGuiDir_Left)) --step;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(10 * ImGui::GetFontSize());
  slider("##step", step, 0, last, "step " + std::to_string(step));
  ImGui::SameLine();
  if (ImGui::ArrowButton("forward", ImGuiDir_Right)) step = step == last ? 0 : step + 1;
  return remembered("step", last) = std::clamp(step, 0, last);
}

std::string describe(Scheme scheme, int step, int working, int warps) {
  if (step == 0) return "Sixteen values. A warp is drawn as four threads, each warp in its own colour.";
  const char* how = scheme == Scheme::kShuffles ? "Lanes add from other lanes' registers, with no barrier"
                    : scheme == Scheme::kTwoEach && step == 1
                        ? "Threads add as they load, so a block needs half as many"
                        : "Threads add in shared memory, after a barrier";
  return formatted("{}. Threads at work: {}. Warps that must run: {}.", how, working,
                   scheme == Scheme::kShuffles ? 1 : warps);
}

}  // namespace

void draw_reduction(const Params& /*params*/) {
  const auto scheme = static_cast<Scheme>(
      pick("scheme", {"neighbouring pairs", "sequential addressing", "two a thread", "warp shuffles"}));
  const int shown = step_control(4);
  std::array values = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};
  const Canvas canvas(4 * kStep + kCell);
  const Columns columns(canvas, kTreeMargin, values.size());
  int working = 0;
  for (int step = 0; step <= shown; ++step) {
    const float y = step * kStep;
    canvas.label({0, y + 0.1F}, step == 0 ? "start" : formatted("step {}", step));
    working = 0;
    for (int cell = 0; cell < std::ssize(values); ++cell) {
      const int other = step == 0 ? -1 : partner(scheme, step, cell);
      const ImU32 color = group_color(scheme == Scheme::kShuffles ? 0 : cell / 4);
      if (other >= 0) {
        values[cell] += values[other];
        ++working;
        for (const int from : {cell, other}) {
          canvas.line({columns.middle(from), y - kStep + kCell - 0.1F}, {columns.middle(cell), y}, color);
        }
      }
      const bool live = step == 0 || other >= 0;
      canvas.cell({columns.edge(cell), y}, {columns.pitch, kCell}, live ? color : kIdle,
                  live ? std::to_string(values[cell]) : "");
    }
  }
  dim_paragraph(describe(scheme, shown, working,
                         scheme == Scheme::kNeighbours ? std::min(working, 4) : ceil_div(working, 4)));
}

void draw_dot(const Params& /*params*/) {
  constexpr float kGap = 3.1F;
  const Canvas canvas(3 * kGap + kCell);
  std::vector<int> values(16);
  for (int i = 0; i < std::ssize(values); ++i) values[i] = i * i * i;
  const std::array names = {"a[i] * b[i]", "threads", "blocks", "host"};
  const std::array counts = {16, 8, 2, 1};
  for (int row = 0; row < std::ssize(names); ++row) {
    const float y = row * kGap;
    const bool last = row + 1 == std::ssize(names);
    const Columns columns(canvas, kTreeMargin, counts[row]);
    std::vector<int> sums(last ? 0 : counts[row + 1]);
    canvas.label({0, y + 0.1F}, names[row]);
    for (int i = 0; i < counts[row]; ++i) {
      const ImU32 color = last ? group_color(2) : group_color(row < 2 ? i % 8 / 4 : i);
      canvas.cell({columns.edge(i), y}, {columns.pitch, kCell}, color, std::to_string(values[i]));
      if (last) continue;
      const int target = row == 0 ? i % 8 : i / 4;
      sums[target] += values[i];
      canvas.line({columns.middle(i), y + kCell - 0.1F},
                  {Columns(canvas, kTreeMargin, counts[row + 1]).middle(target), y + kGap}, color);
    }
    values = sums;
  }
  dim_paragraph(
      "N = 16 on two blocks of four threads. A thread strides over the products, a block adds its threads' "
      "sums, and the host adds the blocks': 16^2 * 15^2 / 4 = 14400.");
}

void draw_recursion(const Params& /*params*/) {
  constexpr int kLevels = 6;
  constexpr float kGap = 1.9F;
  const bool subtrees = pick("variant", {"level by level", "subtrees"}) == 1;
  const Canvas canvas(kLevels * kGap - 0.6F);
  const auto place = [&](int level, int node) {
    return vec2(Columns(canvas, 8, 1 << level).middle(node), 0.6F + level * kGap);
  };
  for (int level = kLevels - 1; level >= 0; --level) {
    const char* owner = level == 0 ? "second launch" : level < 3 ? "a block" : "a thread";
    canvas.label({0, level * kGap},
                 subtrees ? owner : formatted("launch {}, {}", level + 1, 2 * kLevels - level));
    for (int node = 0; node < 1 << level; ++node) {
      const ImU32 color = !subtrees    ? group_color(level)
                          : level >= 3 ? group_color(node >> (level - 3))
                          : level > 0  ? kFaint
                                       : IM_COL32_WHITE;
      if (level > 0) canvas.line(place(level, node), place(level - 1, node / 2), color);
      canvas.disc(place(level, node), 0.42F, color);
    }
  }
  dim_paragraph(
      subtrees ? "Each colour is one thread, which hashes its way down from the root and does its subtree in "
                 "registers. Blocks combine in shared memory, and only their values reach global memory."
               : "Each colour is one level: a launch pushes its arguments down, and a later one gathers its "
                 "values up. Every node lies in global memory. A graph submits the same launches as one.");
}

}  // namespace lucida::viewer::diagrams
