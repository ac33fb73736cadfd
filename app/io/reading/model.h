// Reads a model file with the reader that its extension names.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida::io {

/// As load_scene, for the file and under the limits that `loading` holds.
scene::Scene read_model(Loading& loading);

}  // namespace lucida::io
