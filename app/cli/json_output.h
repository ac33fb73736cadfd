// What the files that print JSON share.
#pragma once

#include <nlohmann/json.hpp>

#include "app/cli/reports.h"

namespace lucida::cli::json {

using Json = nlohmann::ordered_json;

/// JSON is UTF-8 and file names need not be: a stray byte becomes U+FFFD.
void print(const Json& document);
Json bench_json(const Device& device, std::span<const DemoResults> results);

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace lucida::cli::json
