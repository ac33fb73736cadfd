# lucida_embed(TARGET NAME FILES...): compiles files into TARGET, byte for byte. Its sources include "embedded/NAME.h",
# whose array NAME pairs each file's path from the project's root with its text. Editing a file makes the header again.
function(lucida_embed target name)
  set(entries "")
  foreach(source ${ARGN})
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(SIZE ${source} size)
    file(READ ${source} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "    {\"${path}\", {\"${bytes}\", ${size}}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/embedded/${name}.h @ONLY CONTENT [[
#pragma once

#include <string_view>
#include <utility>

inline constexpr std::pair<std::string_view, std::string_view> @name@[] = {
@entries@};
]])
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()
