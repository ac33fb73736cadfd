// Makes a document give the same picture outside the window that it was made in.
#pragma once

#include <optional>

#include "app/project/document.h"
#include "app/scene/posed_scene.h"

namespace lucida::project {

/// The one of scene_cameras() that the parameters look through, unless the user has moved the view. It is not
/// aimed into the scene, so it costs nothing.
std::optional<scene::NamedCamera> followed_camera(const scene::PosedScene& posed, const Params& params);
/// The parameters' eye, direction and up are the camera's.
bool looks_through(const Params& params, const kernels::Camera& camera, glm::dvec3 origin);
/// The parameters after apply_scene_defaults(). If their scene.camera has been deleted or hidden, it is given
/// up for a view that frames the scene.
Params with_scene_defaults(const scene::PosedScene& posed, float aspect, Params params);

/// Makes the user's own each value that would differ in another window or in `lucida render`, such as
/// a view that framed the model, or the viewer's denoiser. A view from one of the scene's cameras
/// is left to follow that camera.
Params portable_params(const Document& document);

/// The document as a file must hold it for `lucida render` to give the viewer's picture, which keeps its
/// view, light and ground through edits, reloads and poses. It takes time in proportion to the scene.
Document portable_document(Document document);
/// From now on a loaded document takes its defaults from its edited scene, and edits_text() follows its
/// edits.
void leave_version1(Document& document);

}  // namespace lucida::project
