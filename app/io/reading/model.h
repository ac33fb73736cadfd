// Reads a model file with the reader that its extension names.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida {

/// As load_scene, for the file and under the limits that `loading` holds.
Scene read_model(Loading& loading);

}  // namespace lucida
