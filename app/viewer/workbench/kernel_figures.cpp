#include "app/viewer/workbench/kernel_figures.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include <implot.h>

#include "app/lab/live/problem.h"
#include "app/viewer/widgets/gui.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

namespace live = lab::live;

const char* outcome_words(live::Outcome outcome) {
  constexpr const char* kWords[] = {"Right",  "Wrong", "Faulted", "Ran too long", "Does not compile",
                                    "Not run"};
  return kWords[static_cast<int>(outcome)];
}

ImVec4 outcome_color(live::Outcome outcome) {
  return outcome == live::Outcome::kRight    ? kGoodColor
         : outcome == live::Outcome::kNotRun ? ImGui::GetStyleColorVec4(ImGuiCol_Text)
                                             : kBadColor;
}

std::string as_sentence(std::string words) {
  if (words.starts_with("at ") || words.starts_with("with ") || words.starts_with("there "))
    words[0] -= 'a' - 'A';
  return words + ".";
}

std::string speed_text(const render::VariantResult& row) {
  std::string words = formatted("{} ms, {} GB/s", rounded(*row.median_ms), rounded(*row.gb_per_s));
  if (row.share_of_limit) words += formatted(", {:.0f}% of the limit", 100 * *row.share_of_limit);
  return words;
}

void draw_printed(const std::string& printed) {
  if (printed.empty()) return;
  ImGui::SeparatorText("Printed");
  text(printed);
}

void draw_sweep_plot(const std::vector<live::SweepPoint>& points) {
  std::vector<std::string> labels;
  double fastest = 1e-9;
  for (const live::SweepPoint& point : points) {
    const render::VariantResult& row = point.result.row;
    labels.push_back(
        formatted("{}{}", point.threads, row.occupancy ? formatted(" ({:.0f}%)", 100 * *row.occupancy) : ""));
    fastest = std::max(fastest, row.gb_per_s.value_or(0));
  }
  std::vector<const char*> names(labels.size());
  std::ranges::transform(labels, names.begin(), &std::string::c_str);
  std::vector<double> places(points.size());
  std::iota(places.begin(), places.end(), 0);
  if (!ImPlot::BeginPlot("##sweep", {-1, std::max(ImGui::GetContentRegionAvail().y, em(9))},
                         ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs))
    return;
  ImPlot::SetupAxes("Threads a block (occupancy)", "GB/s",
                    ImPlotAxisFlags_NoGridLines | ImPlotAxisFlags_NoTickMarks);
  ImPlot::SetupAxesLimits(-0.6, places.back() + 0.6, 0, 1.3 * fastest, ImPlotCond_Always);
  ImPlot::SetupAxisTicks(ImAxis_X1, places.data(), static_cast<int>(places.size()), names.data());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const live::RaceResult& result = points[i].result;
    const double height = result.row.gb_per_s.value_or(0);
    ImPlot::SetNextFillStyle(kAccentColor, height == fastest ? 0.95F : 0.5F);
    ImPlot::SetNextLineStyle({0, 0, 0, 0});
    ImPlot::PlotBars("##bar", &places[i], &height, 1, 0.66);
    ImPlot::PlotText(height > 0 ? rounded(height).c_str() : outcome_words(result.outcome), places[i], height,
                     {0, -em(0.7F)});
  }
  ImPlot::EndPlot();
}

}  // namespace

Headline headline_of(KernelLab& lab, const KernelDraft& draft, const EngineStatus& status) {
  const Attempt* attempt = lab.shows_pictures() ? nullptr : lab.race().current();
  const bool runs = lab.shows_pictures() ? lab.player().program() != nullptr : attempt != nullptr;
  live::Outcome outcome = live::Outcome::kNotRun;
  std::string words;
  if (draft.held()) {
    words = "Not run";
  } else if (draft.compiling() || !draft.latest()) {
    words = "Compiling...";
  } else if (!draft.latest()->compiled()) {
    outcome = live::Outcome::kNotCompiled;
    words = std::string(outcome_words(outcome)) + (runs ? ". The last version that did is still shown." : "");
  } else if (!status.device.is_cuda()) {
    words = formatted("Compiled to {}. Running it needs a CUDA GPU.",
                      counted(draft.good()->resources.registers, "register"));
  } else if (lab.shows_pictures()) {
    const PicturePlayer& player = lab.player();
    outcome = player.failure() ? outcome_of(*player.failure()) : live::Outcome::kRight;
    words = player.failure() ? outcome_words(outcome) : player.has_drawn() ? "Running" : "Starting...";
    if (player.failure() && player.program() != draft.good().get())
      words += ". The last version that worked is shown.";
  } else if (lab.race().pending() || attempt == nullptr) {
    words = "Checking and timing...";
  } else {
    outcome = attempt->result.outcome;
    words = outcome_words(outcome);
    if (outcome == live::Outcome::kRight) words += ": " + speed_text(lab.rows(status).front());
  }
  return {outcome, words};
}

void draw_headline(const Headline& headline) { one_line(headline.words, outcome_color(headline.outcome)); }

std::optional<int> draw_diagnostics(const live::Program& program) {
  std::optional<int> clicked;
  for (const live::Diagnostic& diagnostic : program.diagnostics) {
    paragraph(formatted("Line {}: {}", diagnostic.line, diagnostic.message),
              diagnostic.error ? kBadColor : kAccentColor);
    if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsItemClicked()) clicked = diagnostic.line;
  }
  return clicked;
}

void draw_race_result(const Attempt& attempt, const render::VariantResult& row,
                      std::span<const render::VariantResult> built_in) {
  const live::Outcome outcome = attempt.result.outcome;
  if (outcome == live::Outcome::kNotRun) {
    dim_paragraph("Not run: " + row.note + ".");
  } else if (outcome != live::Outcome::kRight) {
    paragraph(as_sentence(row.note), kBadColor);
  } else {
    const Facts facts("result");
    facts.row("Checked", formatted("at {} sizes, between guard zones",
                                   live::awkward_sizes(attempt.program->directives.task->kind).size() + 1));
    const render::VariantResult* best = nullptr;
    for (const render::VariantResult& other : built_in) {
      const bool rival =
          other.problem == row.problem && other.device == row.device && other.median_ms && !other.is_limit;
      if (rival && (best == nullptr || other.median_ms < best->median_ms)) best = &other;
    }
    if (best != nullptr)
      facts.row("Against the fastest", formatted("{:.0f}% of the speed of \"{}\"",
                                                 100 * *best->median_ms / *row.median_ms, best->variant));
    if (row.launch)
      facts.row("Launch", formatted("{} of {}", counted(row.launch->blocks, "block"),
                                    counted(row.launch->block, "thread")));
    facts.row("Save to result", formatted("{:.2f} s, of which {:.2f} s compiling", attempt.latency_ms / 1000,
                                          attempt.program->compile_ms / 1000));
  }
  draw_printed(attempt.result.printed);
}

void draw_picture_result(const PicturePlayer& player, const EngineStatus& status) {
  if (player.failure()) paragraph(std::string(player.failure()->what()) + ".", kBadColor);
  if (const live::Program* program = player.program()) {
    const Facts facts("picture");
    if (!status.stats.stages.empty())
      facts.row(status.progressive ? "Kernel, a sample" : "Kernel, a frame",
                rounded(status.stats.stages.front().ms) + " ms");
    facts.row("Compiled in", formatted("{:.2f} s", program->compile_ms / 1000));
  }
  draw_printed(player.printed());
}

void draw_resources(const live::Program& program) {
  const live::Resources& used = program.resources;
  const live::Occupancy& occupancy = program.occupancy;
  const std::string limit = occupancy.limited_by();
  const Facts facts("resources");
  facts.row("Registers", formatted("{} a thread", used.registers));
  facts.row("Spills",
            used.spill_store_bytes + used.spill_load_bytes == 0
                ? "none"
                : formatted("{} bytes stored, {} loaded", used.spill_store_bytes, used.spill_load_bytes));
  if (used.stack_bytes > 0) facts.row("Local memory", counted(used.stack_bytes, "byte") + " a thread");
  facts.row("Shared memory",
            used.shared_bytes == 0 ? "none" : counted(used.shared_bytes, "byte") + " a block");
  facts.row("Occupancy",
            formatted("{:.0f}%{}", 100 * occupancy.share, limit.empty() ? "" : ", limited by " + limit));
  facts.row("A multiprocessor holds", formatted("{} of {}", counted(occupancy.blocks, "block"),
                                                counted(occupancy.threads_per_block, "thread")));
  for (const live::Occupancy::Limit& bound : occupancy.limits)
    facts.row("    by its " + bound.resource, counted(bound.blocks, "block"));
  facts.row("Compiled for", formatted("{} (sm_{})", program.gpu, program.architecture));
}

void draw_sweep(KernelRace& race, bool has_gpu) {
  if (const std::optional<float> share = race.sweep_share())
    return ImGui::ProgressBar(*share, {-FLT_MIN, 0}, "");
  if (!race.sweep().empty()) {
    for (const live::SweepPoint& point : race.sweep()) {
      if (point.result.outcome == live::Outcome::kRight) continue;
      one_line(formatted("{} threads: {}", point.threads, point.result.row.note), kBadColor);
      tooltip(point.result.row.note);
    }
    return draw_sweep_plot(race.sweep());
  }
  dim_paragraph(
      "Compiles, checks and times the kernel with blocks of 32 to 1,024 threads. If @block names a "
      "constant, that is what changes.");
  ImGui::BeginDisabled(!has_gpu || race.current() == nullptr);
  if (ImGui::Button(has_gpu ? "Try every block size" : "Needs a CUDA GPU")) race.start_sweep();
  ImGui::EndDisabled();
}

const Attempt* draw_history(const std::vector<Attempt>& attempts, const lab::DemoInfo* demo) {
  const Attempt* chosen = nullptr;
  ImGui::PushStyleVarX(ImGuiStyleVar_CellPadding, em(0.5F));
  const bool visible = ImGui::BeginTable(
      "history", 7, ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_PadOuterX);
  ImGui::PopStyleVar();
  if (!visible) return nullptr;
  ImGui::TableSetupColumn("");
  ImGui::TableSetupColumn("File", ImGuiTableColumnFlags_WidthStretch);
  for (const char* name : {"Check", "Time", "Bandwidth", "Registers", " "}) ImGui::TableSetupColumn(name);
  ImGui::TableHeadersRow();
  for (const Attempt& attempt : std::views::reverse(attempts)) {
    const live::Task* task = attempt.program->directives.task;
    if (task != nullptr && task->demo != demo_name(demo)) continue;
    const render::VariantResult& row = attempt.result.row;
    const auto cell = [](const std::string& words) {
      ImGui::TableNextColumn();
      text(words);
    };
    cell(std::to_string(&attempt - attempts.data() + 1));
    cell(row.variant);
    ImGui::TableNextColumn();
    ImGui::TextColored(outcome_color(attempt.result.outcome), "%s", outcome_words(attempt.result.outcome));
    tooltip(row.note);
    cell(row.median_ms ? rounded(*row.median_ms) + " ms" : "");
    cell(row.gb_per_s ? rounded(*row.gb_per_s) + " GB/s" : "");
    cell(row.registers ? std::to_string(*row.registers) : "");
    ImGui::TableNextColumn();
    ImGui::PushID(static_cast<int>(&attempt - attempts.data()));
    if (ImGui::SmallButton("Bring back")) chosen = &attempt;
    tooltip("Puts this text in the editor.");
    ImGui::PopID();
  }
  ImGui::EndTable();
  return chosen;
}

}  // namespace lucida::viewer
