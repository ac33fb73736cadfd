// A mesh that came from arrays: as a model, and as a PLY file that reads back as that model.
#pragma once

#include "app/base/file_bytes.h"
#include "app/scene/scene.h"

namespace lucida::io::ply {

/// The comment that tells the reader to neither weld nor smooth.
constexpr std::string_view kExactComment = "lucida-exact";
/// Of the node that holds such a mesh, whatever its file is called.
constexpr const char* kExactNodeName = "mesh";

/// Its positions, normals, first UVs and colours without their alpha.
Bytes encode_exact(const kernels::Mesh& mesh);
/// What reading encode_exact(mesh) gives, but with the vertices that no triangle uses, and no files.
scene::Scene exact_model(kernels::Mesh mesh, const std::string& source);

}  // namespace lucida::io::ply
