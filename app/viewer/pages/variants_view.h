// A demo's checked and timed variants, as a table and a bar chart.
#pragma once

#include "app/viewer/engine/job.h"

namespace lucida::viewer {

class VariantsView {
 public:
  void draw(const EngineStatus& status);

 private:
  void draw_chart(const EngineStatus& status);

  std::size_t measure_ = 0;
};

}  // namespace lucida::viewer
