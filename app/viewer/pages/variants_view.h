// A demo's checked and timed variants: a table, a bar chart, and the source of the chosen row.
#pragma once

#include "app/viewer/pages/variant_rows.h"
#include "app/viewer/widgets/code_editor.h"

namespace lucida::viewer {

class VariantsView {
 public:
  /// `own` are the user's rows. Each is set beside the built-in rows that have its `problem`.
  void draw(const EngineStatus& status, std::span<const render::VariantResult> own = {},
            bool show_source = true);
  /// The row whose "Edit a copy" was pressed since the last call.
  std::optional<std::string> take_copy_request() { return std::exchange(copy_request_, std::nullopt); }

 private:
  void open(const lab::DemoInfo* demo);
  void select(const std::string& row);
  void draw_table(std::span<const VariantRow> rows, bool timing);
  void draw_chart(std::span<const VariantRow> rows);
  void draw_selection(std::span<const VariantRow> rows);
  void draw_source(float height);
  void draw_side_by_side(std::span<const VariantRow> rows, bool timing);

  const lab::DemoInfo* demo_ = nullptr;
  /// The user's choice for this demo.
  std::optional<MeasureIndex> measure_;
  std::string selected_;
  std::string compared_with_;
  CodeEditor source_;
  std::vector<LineMark> changes_;
  std::optional<std::string> copy_request_;
};

}  // namespace lucida::viewer
