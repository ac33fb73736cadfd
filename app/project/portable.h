// Makes a document give the same picture outside the window that it was made in.
#pragma once

#include "app/project/document.h"

namespace lucida {

/// The parameters, with those made the user's own that would be different in another window or in `lucida
/// render`: a view that framed the model, and the viewer's denoiser. A view from one of the scene's cameras
/// is left to follow that camera.
Params portable_params(const Document& document);

/// The document as a file must hold it for `lucida render` to give the viewer's picture, which keeps its
/// view, light and ground through edits, reloads and poses. It takes time in proportion to the scene.
Document portable_document(Document document);

}  // namespace lucida
