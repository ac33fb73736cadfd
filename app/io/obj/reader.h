// Reads OBJ files.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida::io::obj {

/// Errors give the cause, but not the file's name.
Asset read(Bytes file, Loading& loading);

}  // namespace lucida::io::obj
