// Zeros where a file's content should be, as a copy that broke off or a failing disk leaves them. The file
// keeps its length, so many formats read on without an error.
#pragma once

#include "app/base/file_bytes.h"
#include "app/io/reading/asset.h"

namespace lucida::io {

/// How many zeros the bytes end in.
std::size_t zero_tail(std::span<const u8> bytes);

/// `finding` says where the zeros are, as "12 faces are all zeros" does.
std::string zero_fill_message(const std::string& finding);

/// Warns of zero bytes in a text that is not UTF-16, but for a single one, as ends a string in C.
void warn_of_zeros(std::string_view text, const std::string& file, Asset& asset);

}  // namespace lucida::io
