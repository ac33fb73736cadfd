// The worker's side of compiling: NVRTC, which is loaded when it is first needed, and nvdisasm.
#pragma once

#include <string_view>

#include "app/lab/live/channel.h"

namespace lucida::lab::live {

/// What the compiler's messages call the user's file.
constexpr std::string_view kCompiledName = "kernel.cu";

/// Takes `text`, `entry`, `architecture` and `folder`. Gives `log`, and if it compiled `ptx`, `entry` and the
/// cubin.
Message answer_compile(const Message& request);
/// Takes a cubin, and gives `sass`.
Message answer_disassemble(const Message& request);

}  // namespace lucida::lab::live
