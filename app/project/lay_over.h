// Lays the parameters that were given for one render over those of a file.
#pragma once

#include "app/base/params.h"

namespace lucida::project {

/// Also drops the file's values that would defeat the given ones.
void lay_over(Params& params, const Params& given);

}  // namespace lucida::project
