#include "app/batch/merge.h"

#include <algorithm>

#include "app/base/naming.h"
#include "app/base/wording.h"
#include "app/batch/clamp_residual.h"
#include "app/batch/output_writer.h"
#include "app/io/image/codecs.h"
#include "app/io/image/image_io.h"
#include "app/project/inputs.h"
#include "app/project/project_file.h"
#include "app/render/background.h"
#include "kernels/core/format.h"
#include "kernels/denoise/denoiser.h"
#include "kernels/denoise/open_image_denoise.h"
#include "kernels/exec/parallel.h"

namespace lucida::batch {
namespace {

namespace fs = std::filesystem;

struct Part {
  fs::path path;
  io::ExrHeader header;
  SampleRecord record;
};

Part open_part(const fs::path& path) {
  const Bytes bytes = read_file(path);
  return naming(path.string(), [&]() -> Part {
    if (!as_text(bytes).starts_with(io::kExrSignature)) throw Error("only EXR files can be merged");
    const io::ExrHeader header = io::decode_exr_header(bytes);
    if (!header.texts.contains(kSampleRecordKey) || !header.texts.contains(io::kSettingsKey))
      throw Error("it was denoised, or is not from `lucida render`: make the parts with --samples A:B");
    for (const char* name : {"R", "G", "B"}) {
      if (!header.channels.contains(name)) throw Error(formatted("it has no channel {}", name));
    }
    return {path, header, parse_record(header.texts.at(kSampleRecordKey))};
  });
}

void check_same_picture(const Part& part, const Part& other) {
  std::string change = difference(part.record.fingerprint, other.record.fingerprint);
  if (change.empty() && part.header.size != other.header.size) change = "the size is not the same";
  if (!change.empty())
    throw Error(
        formatted("{} is of another picture: {} as in {}", part.path.string(), change, other.path.string()));
}

/// Returns the warnings.
std::vector<std::string> check_alike(const std::vector<Part>& parts) {
  const Part& first = parts.front();
  std::vector<std::string> warnings;
  // Versions are compared loosely, so each part is held against the first of every version, its own too.
  std::map<std::string, const Part*> versions;
  for (const Part& part : parts) {
    const std::string version = version_of(part.record.fingerprint);
    for (const auto& [ignored, other] : versions) check_same_picture(part, *other);
    if (versions.try_emplace(version, &part).second && &part != &first) {
      warnings.push_back(
          formatted("{} is from Lucida version {:.16} and {} from {:.16}: the picture may differ a little "
                    "from that of one run",
                    part.path.string(), version, first.path.string(), version_of(first.record.fingerprint)));
    }
    if (const bool layered = layers_in(part.header) != Layers::kOff;
        layered != (layers_in(first.header) != Layers::kOff)) {
      throw Error(formatted("{} has layers and {} has none: give every part the same --layers and --denoise",
                            (layered ? part : first).path.string(), (layered ? first : part).path.string()));
    }
  }
  return warnings;
}

/// Fills in the result's ranges and samples.
void join_ranges(const std::vector<Part>& parts, bool allow_gaps, MergeResult& result) {
  std::vector<std::pair<Range, std::string>> ranges;
  for (const Part& part : parts) {
    for (const Range range : part.record.ranges) ranges.emplace_back(range, part.path.string());
  }
  std::ranges::sort(ranges);
  std::string gaps;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const auto& [range, name] = ranges[i];
    const int reached = i == 0 ? 0 : ranges[i - 1].first.end;
    if (range.begin < reached) {
      throw Error(formatted("{} and {} overlap: both hold the samples {}:{}", ranges[i - 1].second, name,
                            range.begin, std::min(reached, range.end)));
    }
    if (range.begin > reached) add_to_list(gaps, formatted("{}:{}", reached, range.begin));
    if (i == 0 || range.begin > reached) result.ranges.push_back(range);
    result.ranges.back().end = range.end;
    result.samples += range.size();
  }
  if (gaps.empty()) return;
  const std::string missing = "no part holds the samples " + gaps;
  if (!allow_gaps) throw Error(missing + ": render them, or give --allow-gaps");
  result.warnings.push_back(missing);
}

/// The first part's document, as one run over all the samples would have it.
project::Document merged_document(const Part& first, const Params& overrides, MergeResult& result) {
  project::Document document = naming(first.path.string(), [&] {
    project::OpenedDocument opened =
        project::parse_project(first.header.texts.at(io::kSettingsKey), real_path(first.path).parent_path());
    result.warnings.insert(result.warnings.end(), opened.warnings.begin(), opened.warnings.end());
    for (const auto& [key, text] : first.record.scene_values) {
      const Param param = lab::find_param(key);
      opened.document.params.set_value(param, parse_value(*param, text), Params::kFile);
    }
    opened.document.params.reset(&render::Settings::Render::first_sample);
    if (const int begin = result.ranges.front().begin; begin > 0)
      opened.document.params.set(&render::Settings::Render::first_sample, begin);
    return opened.document;
  });
  Params& params = document.params;
  for (const auto& [param, value] : overrides.values()) params.set_value(param, value);
  params.reset(&render::Settings::Render::seconds);
  params.set(&render::Settings::Render::spp,
             static_cast<int>(std::min<double>(result.samples, Param(&render::Settings::Render::spp)->max)));
  return document;
}

int sample_count(const Part& part) {
  int count = 0;
  for (const Range range : part.record.ranges) count += range.size();
  return count;
}

bool all_have_compositing(const std::vector<Part>& parts, MergeResult& result) {
  const auto lacking = std::ranges::find_if_not(parts, has_compositing, &Part::header);
  if (lacking == parts.end()) return true;
  if (std::ranges::any_of(parts, has_compositing, &Part::header))
    result.warnings.push_back(lacking->path.string() +
                              " has no Z or Cryptomatte layers, so the picture has none");
  return false;
}

/// Means by pixel. Each pixel's AOVs have its number of samples.
struct Samples {
  ImageF film;
  std::vector<kernels::Aovs> aovs;
  /// Null if they are not merged.
  std::shared_ptr<Compositing> compositing;
  /// Of the ranges, which the mattes hold in full.
  double range_samples = 0;

  Samples(const Part& part, bool with_compositing) : film(part.header.size), aovs(film.pixels.size()) {
    if (with_compositing) compositing = std::make_shared<Compositing>(blank_compositing(part.header));
  }

  /// Takes the `plate`, which may be null, out from behind it again.
  void read(const Part& part, const kernels::Plate* plate) {
    const Layers layers = layers_in(part.header);
    std::vector<io::ExrChannel> channels =
        film_channels(film, part.header.channels.contains("A"), aovs, layers);
    if (plate != nullptr && layers < Layers::kAll) channels.push_back(coverage_channel(film));
    if (compositing)
      std::ranges::move(compositing_channels(compositing->mattes), std::back_inserter(channels));
    range_samples = sample_count(part);
    const Bytes bytes = read_file(part.path);
    naming(part.path.string(), [&] {
      decode_exr_channels(bytes, film.size, channels);
      if (plate != nullptr) plate->lay_behind(film, -1);
      restore_clamp_residual(bytes, part.header, film);
    });
    if (layers == Layers::kAll) {
      const auto is_count = [](float samples) { return samples >= 1 && is_finite(samples); };
      if (std::ranges::all_of(aovs, is_count, &kernels::Aovs::samples)) return;
      throw Error(part.path.string() + ": its layer of sample counts is damaged");
    }
    for (kernels::Aovs& pixel : aovs) pixel.samples = static_cast<float>(range_samples);
  }

  void add(const Samples& other) {
    range_samples += other.range_samples;
    if (compositing)
      blend_mattes(compositing->mattes, other.compositing->mattes,
                   static_cast<float>(other.range_samples / range_samples));
    const auto width = static_cast<std::size_t>(film.size.x);
    parallel_for(film.size.y, [&](std::size_t row) {
      for (std::size_t i = row * width; i < (row + 1) * width; ++i) {
        const float count = aovs[i].samples + other.aovs[i].samples;
        const float share = other.aovs[i].samples / count;
        film.pixels[i] += (other.film.pixels[i] - film.pixels[i]) * share;
        aovs[i] = aovs[i].blend(1 - share, other.aovs[i], share);
        aovs[i].samples = count;
      }
    });
  }
};

Samples sum_of(const std::vector<Part>& parts, const kernels::Plate* plate, bool with_compositing) {
  Samples total(parts.front(), with_compositing);
  Samples next(parts.front(), with_compositing);
  total.read(parts.front(), plate);
  for (const Part& part : std::span(parts).subspan(1)) {
    next.read(part, plate);
    total.add(next);
  }
  return total;
}

void check_job(const MergeJob& job) {
  if (job.parts.empty()) throw UsageError("there is nothing to merge");
  for (const auto& [param, value] : job.params.values()) {
    if (!merge_can_change(param))
      throw UsageError(formatted("a merge cannot change {}: set it when rendering the parts", param->key));
  }
  for (const fs::path& path : job.outputs) io::is_float_output(path);
  check_destinations(job.outputs, job.parts);
}

}  // namespace

bool merge_can_change(Param param) {
  return param->invalidates == Invalidates::kDisplay || param == Param(&render::Settings::Render::denoise);
}

MergeResult merge_parts(const Device& device, const MergeJob& job) {
  check_job(job);
  std::vector<Part> parts;
  parts.reserve(job.parts.size());
  for (const fs::path& path : job.parts) parts.push_back(open_part(path));
  // The order of the sum, and so its rounding, does not depend on the order of the names.
  std::ranges::stable_sort(parts, {}, [](const Part& part) { return part.record.ranges.front(); });
  MergeResult result{.size = parts.front().header.size, .warnings = check_alike(parts)};
  join_ranges(parts, job.allow_gaps, result);

  const project::Document document = merged_document(parts.front(), job.params, result);
  const Params& params = document.params;
  Capture capture{.view = params.get<render::Settings::View>(),
                  .settings = [&document](const fs::path& folder) { return project_text(document, folder); }};
  check_destinations(job.outputs, input_files(document));
  const Part& poorest =
      *std::ranges::min_element(parts, {}, [](const Part& part) { return layers_in(part.header); });
  capture.layers = layers_in(poorest.header);
  const bool denoise = params[&render::Settings::Render::denoise] != render::Denoise::kOff;
  if (denoise && capture.layers != Layers::kAll) {
    throw Error(poorest.path.string() +
                " lacks the layers that denoising needs: render the parts with --samples and --denoise");
  }
  if (params[&render::Settings::Render::noise_threshold] > 0 && parts.size() > 1)
    result.warnings.emplace_back(
        "each part met the noise threshold by itself, so the picture has more samples than one run would "
        "give it");

  const render::Settings settings = render::settings_from(params);
  const std::shared_ptr<const kernels::Plate> plate =
      settings.view.pass == render::Aov::kColor ? load_plate(settings) : nullptr;
  const Samples total = sum_of(
      parts, plate.get(), std::ranges::any_of(job.outputs, is_exr) && all_have_compositing(parts, result));
  const Buffer<vec4> film(device, total.film.pixels);
  const Buffer<kernels::Aovs> aovs =
      capture.layers == Layers::kOff ? Buffer<kernels::Aovs>() : Buffer<kernels::Aovs>(device, total.aovs);
  capture.picture = {film.view(), result.size, true, settings.render.transparent || plate,
                     aovs.view(), plate};
  kernels::Denoiser denoiser;
  std::optional<kernels::OpenImageDenoise> network;
  if (denoise) {
    const kernels::FilmView noisy{film.view(), aovs.view(), result.size, capture.picture.transparent};
    if (params[&render::Settings::Render::denoise] == render::Denoise::kOidn) {
      capture.picture.pixels = network.emplace(device).run(noisy);
    } else {
      capture.picture.pixels = denoiser.run(device, noisy);
    }
    capture.layers = params[&render::Settings::Render::layers] ? Layers::kSurface : Layers::kOff;
  } else {
    capture.record = parts.front().record;
    capture.record->ranges = result.ranges;
  }
  capture.compositing = total.compositing;
  OutputWriter writer(device);
  writer.write(capture, job.outputs);
  result.mean = mean_color(device, capture.picture);
  writer.finish();
  return result;
}

}  // namespace lucida::batch
