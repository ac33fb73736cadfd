// The JSON document that --json prints when the window closes.
#pragma once

#include <string>

#include "app/session/responsiveness.h"
#include "app/session/session.h"
#include "app/ui/screen.h"

namespace lucida {

std::string closing_report(Session& session, const Screen& screen, const Responsiveness& responsiveness);

}  // namespace lucida
