// Refuses the exports that cannot work, before any time goes into them.
#pragma once

#include "app/batch/export.h"
#include "app/batch/video.h"

namespace lucida::batch {

/// Fills in the size and the turntable's lights, where the job leaves them open.
ExportJob with_defaults(ExportJob job);

/// Throws what an export of any scene with this job's options would throw. The job has its defaults.
void check_options(const ExportJob& job);
/// Throws a UsageError unless the job's views suit its sequence, its outputs and its checkpoint.
void check_views(const ExportJob& job);

VideoSpec video_spec_of(const std::filesystem::path& path, const project::Document& document, int frames);

}  // namespace lucida::batch
