// Which files are models, environments, projects, captured pictures and kernels. Letter case never matters.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lucida::project {

constexpr std::string_view kProjectExtension = ".lucida";
constexpr std::string_view kKernelExtension = ".cu";

/// In lower case, with their dots.
const std::vector<std::string>& model_extensions();
const std::vector<std::string>& environment_extensions();
bool has_extension(const std::filesystem::path& path, const std::vector<std::string>& extensions);

// These go by the name alone.

/// "builtin:NAME".
bool is_builtin(std::string_view source);
/// A model's file or a built-in scene.
bool is_model(const std::string& source);
bool is_project(const std::filesystem::path& path);
bool is_kernel(const std::filesystem::path& path);
/// Of a format that can hold a document.
bool is_capture_name(const std::filesystem::path& path);

// These read a PNG or an EXR, and throw an Error if that fails.

/// A picture that Lucida wrote, with its document inside.
bool is_capture_file(const std::filesystem::path& path);
bool is_environment_file(const std::filesystem::path& path);

}  // namespace lucida::project
