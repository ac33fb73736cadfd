// Makes a document give the same picture outside the window that it was made in.
#pragma once

#include "app/project/document.h"

namespace lucida {

/// The parameters, with those made the user's own that would be different in another window or in `lucida
/// render`: a view that framed the model, and the viewer's denoiser. Given the loaded `scene`, a view from
/// one of its cameras is left to follow that camera.
Params portable_params(const Params& params, const Scene* scene);

/// The document as a file must hold it for `lucida render` to give the viewer's picture, which keeps its view
/// and ground through reloads and poses. `scene` may be null.
Document portable_document(Document document, const Scene* scene);

}  // namespace lucida
