// The pane at the window's right: a kernel's text, and under it what the compiler and the GPU made of that.
#pragma once

#include "app/viewer/session/kernels/kernel_lab.h"
#include "app/viewer/widgets/code_editor.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer {

class KernelPane {
 public:
  explicit KernelPane(KernelLab& lab) : lab_(lab) {}

  /// Takes its room from the right of `area`, if there is a kernel to show.
  void draw(Region& area, const EngineStatus& status);
  bool shown() const { return lab_.draft() != nullptr && (shows_pictures_code || !lab_.shows_pictures()); }
  /// Ctrl+S is for the kernel, rather than the project.
  bool takes_saving() const;

  bool shows_pictures_code = true;

 private:
  void draw_header(KernelDraft& draft);
  void draw_questions(KernelDraft& draft);
  void draw_editor(KernelDraft& draft, float height);
  void draw_tabs(KernelDraft& draft, const EngineStatus& status);
  void draw_result(const KernelDraft& draft, const EngineStatus& status);
  void draw_headers();

  KernelLab& lab_;
  /// Of the main area's width, and of the pane's height.
  float width_share_ = 0.54F;
  float editor_share_ = 0.62F;
  /// By draft, with the generation that it shows.
  std::map<const KernelDraft*, std::pair<int, CodeEditor>> editors_;
  CodeEditor* editor_ = nullptr;
  CodeEditor ptx_;
  CodeEditor sass_;
  CodeEditor header_;
  std::size_t header_index_ = 0;
};

}  // namespace lucida::viewer
