// The model formats by extension: those that have a reader, and what to tell the owner of any other.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lucida::io {

struct Asset;
class Loading;

/// In lower case, with their dots. Those that carry more of a model come first.
const std::vector<std::string>& model_extensions();

/// For a well-known format that has no reader: what it is, and a way to convert it. Empty for any other.
std::string conversion_advice(const std::filesystem::path& path);

/// Reads loading.path() with the reader that its extension names.
Asset read_asset(Loading& loading);

}  // namespace lucida::io
