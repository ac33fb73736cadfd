#include "app/batch/export_files.h"

#include <algorithm>
#include <iterator>

#include "app/batch/placeholders.h"
#include "app/batch/video.h"

namespace lucida::batch {

namespace fs = std::filesystem;

std::vector<std::string> take_names(const Sequence& sequence) {
  return sequence.takes().empty() ? std::vector<std::string>(1) : view_file_names(sequence.takes());
}

std::vector<fs::path> files_of(const ExportJob& job, const std::string& take, std::optional<int> frame) {
  std::vector<fs::path> paths;
  for (const fs::path& pattern : job.outputs) {
    if (is_video(pattern) == frame.has_value()) continue;
    paths.push_back(fill_placeholders(frame && !job.sequence.still() ? frame_path(pattern, *frame) : pattern,
                                      take, job.model));
  }
  return paths;
}

std::vector<fs::path> output_files(const ExportJob& job, Range frames) {
  std::vector<fs::path> files;
  for (const std::string& take : take_names(job.sequence)) {
    std::ranges::move(files_of(job, take, {}), std::back_inserter(files));
    for (int frame = frames.begin; frame < frames.end; ++frame)
      std::ranges::move(files_of(job, take, frame), std::back_inserter(files));
  }
  return files;
}

bool all_exist(std::span<const fs::path> files) {
  return std::ranges::all_of(files, [](const fs::path& file) {
    std::error_code absent;
    return fs::file_size(file, absent) > 0 && !absent;
  });
}

}  // namespace lucida::batch
