// What the kernel pane shows under the text: whether the kernel is right, how fast it is, and why.
#pragma once

#include "app/viewer/session/kernels/kernel_lab.h"

namespace lucida::viewer {

/// How the kernel stands, in one line.
struct Headline {
  lab::live::Outcome outcome = lab::live::Outcome::kNotRun;
  std::string words;
};

Headline headline_of(KernelLab& lab, const KernelDraft& draft, const EngineStatus& status);
void draw_headline(const Headline& headline);
/// Returns the line of the one that was clicked.
std::optional<int> draw_diagnostics(const lab::live::Program& program);
/// `row` is the attempt's, as the table has it.
void draw_race_result(const Attempt& attempt, const render::VariantResult& row,
                      std::span<const render::VariantResult> built_in);
void draw_picture_result(const PicturePlayer& player, const EngineStatus& status);
void draw_resources(const lab::live::Program& program);
void draw_sweep(KernelRace& race, bool has_gpu);
/// Of this demo's tasks, newest first. Returns the one whose text the user wants back.
const Attempt* draw_history(const std::vector<Attempt>& attempts, const lab::DemoInfo* demo);

}  // namespace lucida::viewer
