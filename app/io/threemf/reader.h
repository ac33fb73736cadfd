// Reads 3MF packages: the core format, its materials and production extensions, and slicers' projects.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida::io::threemf {

/// Errors give the cause, but not the file's name.
Asset read(Bytes file, Loading& loading);

}  // namespace lucida::io::threemf
