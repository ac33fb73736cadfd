// Opens a model inside a zip archive, as model sites hand them out.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida::io::zip {

/// Several models are the archive's variants. By default it gives the largest of the richest format. Errors
/// give the cause, but not the archive's name.
Asset read(Bytes file, Loading& loading);

}  // namespace lucida::io::zip
