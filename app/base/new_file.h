// Making a file that is sure to replace no other. Failures throw an Error that names the file.
#pragma once

#include <functional>

#include "app/base/file_bytes.h"

namespace lucida {

/// Makes an empty file. False if the name is taken, even by another program at the same moment.
bool claim_name(const std::filesystem::path& path);
/// Claims the first of name(1), name(2) and so on that is free.
std::filesystem::path claim_numbered(const std::function<std::filesystem::path(int)>& name);
/// Writes a file that was just claimed, and removes it if that fails.
void fill_claimed(const std::filesystem::path& path, std::string_view text);

}  // namespace lucida
