// What an EXR of untouched samples says about them, so that it can be merged with others.
#pragma once

#include <map>

#include "app/batch/fingerprint.h"
#include "app/batch/sequence.h"

namespace lucida::batch {

/// The EXR attribute that holds it, as JSON.
constexpr const char* kSampleRecordKey = "lucida.samples";

struct SampleRecord {
  Fingerprint fingerprint;
  /// At least one, in order. None is empty or overlaps another.
  std::vector<Range> ranges;
  /// The parameters that the scene set, as text, since a merge does not load it.
  std::map<std::string, std::string> scene_values;
};

std::string record_text(const SampleRecord& record);
/// Throws an Error that gives the cause alone.
SampleRecord parse_record(std::string_view text);

}  // namespace lucida::batch
