// Short ways to write a ParamSpec.
#pragma once

#include "app/base/params.h"

namespace lucida {

/// Its slider is logarithmic if it starts at 0 or above and reaches 1000.
ParamSpec number_param(std::string key, std::string label, double value, double min, double max,
                       std::string help);
/// Its slider is logarithmic if it starts at 0 or above and passes 256.
ParamSpec whole_param(std::string key, std::string label, std::int64_t value, double min, double max,
                      std::string help);
ParamSpec switch_param(std::string key, std::string label, bool value, std::string help);
ParamSpec choice_param(std::string key, std::string label, std::string value,
                       std::vector<std::string> choices, std::string help);
ParamSpec vector_param(std::string key, std::string label, vec3 value, std::string help);
/// Linear Rec. 709, each component from 0 to `max`.
ParamSpec color_param(std::string key, std::string label, vec3 value, double max, std::string help);
ParamSpec text_param(std::string key, std::string label, std::string value, std::string help);

/// Gives it a command-line flag of its own.
ParamSpec flagged(std::string flag, ParamSpec spec);
/// For a parameter whose change makes more or less stale than the accumulation.
ParamSpec invalidating(Invalidates level, ParamSpec spec);

}  // namespace lucida
