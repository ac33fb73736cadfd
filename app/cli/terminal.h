// Text for people: messages, aligned tables and a progress bar.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/exec/timer.h"

namespace lucida::cli {

// In all of these, control characters, which a file's name or content can bring in, show as spaces.

/// On stdout.
void print_line(std::string_view line);
/// One line on stderr.
void print_message(std::string_view message);
void print_warning(std::string_view warning);

using Row = std::vector<std::string>;

/// Rows of equal length on stdout, in columns. Those in [first_right, end_right) are aligned right.
void print_table(const std::vector<Row>& rows, std::size_t first_right = 0, std::size_t end_right = 0);

/// Appears on stderr once the work has taken a while: redrawn in place on a terminal, a line now and then in
/// a log.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `share` of the work is done. The time left is judged from the pace since the first call.
  void update(double share, std::string_view detail);
  /// Makes room for another line.
  void clear();

 private:
  Stopwatch stopwatch_;
  std::optional<double> first_share_;
  bool terminal_;
  bool drawn_ = false;
  double next_ms_ = 1000;
};

}  // namespace lucida::cli
