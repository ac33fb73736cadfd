// The JSON document that --json prints when the window closes.
#pragma once

#include <string>

#include "app/viewer/session/kernels/kernel_lab.h"
#include "app/viewer/session/responsiveness.h"
#include "app/viewer/session/session.h"
#include "app/viewer/workspace/screen.h"

namespace lucida::viewer {

std::string closing_report(Session& session, const Screen& screen, const Responsiveness& responsiveness,
                           KernelLab& kernels);

}  // namespace lucida::viewer
