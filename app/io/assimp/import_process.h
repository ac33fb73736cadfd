// The process that runs assimp: a new copy of this program, or of `lucida` where Python is the host.
#pragma once

#include <filesystem>

namespace lucida::io::assimp {

/// Call first in the main() of a program that reads FBX or COLLADA. It does not return in an import process.
/// In any other, it makes this program the one that is started for imports.
void serve_if_import_process(int argc, const char* const* argv);

/// For a host whose main() is not Lucida's: names a program that calls the above. Call before any model is
/// read.
void set_import_program(const std::filesystem::path& program);

}  // namespace lucida::io::assimp
