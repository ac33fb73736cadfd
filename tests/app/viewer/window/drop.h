// Drops files on a window as a file manager does: the source's side of the XDND protocol, version 5.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lucida::test {

/// `display` is as DISPLAY takes it. True once the window has said that it took the files.
bool drop_files(const std::string& display, unsigned long window,
                const std::vector<std::filesystem::path>& files);

}  // namespace lucida::test
