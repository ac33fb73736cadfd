#include "app/cli/terminal.h"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <utility>

#include <unistd.h>

#include "app/base/wording.h"
#include "kernels/core/format.h"

namespace lucida::cli {
namespace {

constexpr std::string_view kClearLine = "\r\033[K";

}  // namespace

void print_line(std::string_view line) { std::cout << without_controls(line) << '\n'; }

void print_message(std::string_view message) { std::cerr << "lucida: " << without_controls(message) << '\n'; }

void print_warning(std::string_view warning) { print_message(formatted("warning: {}", warning)); }

void print_table(const std::vector<Row>& rows, std::size_t first_right, std::size_t end_right) {
  std::vector<std::size_t> widths(rows.empty() ? 0 : rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - row[i].size(), ' ');
      line.append("  ").append(i >= first_right && i < end_right ? padding + row[i] : row[i] + padding);
    }
    print_line(line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

ProgressBar::ProgressBar() : terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() { clear(); }

void ProgressBar::clear() {
  if (std::exchange(drawn_, false) && terminal_) std::cerr << kClearLine;
}

void ProgressBar::update(double share, std::string_view detail) {
  constexpr int kWidth = 30;
  if (!first_share_) {
    first_share_ = share;
    stopwatch_ = {};
  }
  const double ms = stopwatch_.ms();
  if (ms < next_ms_ || share <= *first_share_) return;
  next_ms_ = ms + (terminal_ ? 100 : 10000);
  drawn_ = true;
  share = std::min(share, 1.0);
  const long left = std::lround(ms / 1000 * (1 - share) / (share - *first_share_));
  std::cerr << formatted("{}[{:<{}}] {:3.0f}%  {}, {}:{:02} left{}", terminal_ ? kClearLine : "",
                         std::string(std::lround(share * kWidth), '#'), kWidth, 100 * share,
                         without_controls(detail), left / 60, left % 60, terminal_ ? "" : "\n");
}

}  // namespace lucida::cli
