// Parameters as JSON: their declarations and their values.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "app/base/param_spec.h"

namespace lucida {

/// A vector is an array of three numbers.
nlohmann::ordered_json value_json(const ParamValue& value);
/// The key, type, default and help, with the range, choices and flag where it has them.
nlohmann::ordered_json spec_json(const ParamSpec& spec);

}  // namespace lucida
