#include "app/scene/imported/importer.h"

#include <algorithm>

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "app/scene/choices.h"
#include "app/scene/imported/authored.h"
#include "app/scene/prepare/mesh_ops.h"
#include "kernels/core/error.h"
#include "kernels/exec/parallel.h"

namespace lucida::imported {
namespace {

// Triangulation reads through the indices without looking at them.
void check_indices(const aiMesh& mesh) {
  if (mesh.mNumFaces > 0 && (mesh.mFaces == nullptr || mesh.mVertices == nullptr))
    throw Error("a mesh lacks its data");
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
      if (index < mesh.mNumVertices) continue;
      throw Error("a face names vertex " + std::to_string(static_cast<int>(index)) + ", but there are only " +
                  std::to_string(mesh.mNumVertices));
    }
  }
}

const aiScene& parse(Assimp::Importer& importer, const Import& import) {
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene =
      importer.ReadFileFromMemory(import.file.data(), import.file.size(), 0, import.format.c_str());
  if (scene != nullptr) {
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) check_indices(*mesh);
    scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  }
  if (scene != nullptr && scene->mRootNode != nullptr) return *scene;
  std::string cause = importer.GetErrorString();
  // assimp's name for a file in memory would mean nothing to the user.
  constexpr std::string_view kMemoryName = "$$$___magic___$$$";
  if (const std::size_t at = cause.find(kMemoryName); at != std::string::npos)
    cause.replace(at, kMemoryName.size(), "*");
  throw Error("not a readable ." + import.format + " file: " + cause);
}

Mesh copy_mesh(const aiMesh& source, const Import& import, bool with_colors) {
  const auto copy = [&source]<class From, class To>(const From* from, std::vector<To>& to,
                                                    const auto& convert) {
    if (from == nullptr) return;
    to.resize(source.mNumVertices);
    std::transform(from, from + source.mNumVertices, to.begin(), convert);
  };
  const auto xyz = [](const aiVector3D& v) { return vec3(v.x, v.y, v.z); };
  Mesh mesh;
  copy(source.mVertices, mesh.positions, xyz);
  if (import.keep_normals) copy(source.mNormals, mesh.normals, xyz);
  for (int set = 0; set < 2; ++set) {
    copy(source.mTextureCoords[set], mesh.uvs[set],
         [](const aiVector3D& uv) { return vec2(uv.x, 1 - uv.y); });
  }
  if (with_colors)
    copy(source.mColors[0], mesh.colors, [](const aiColor4D& c) { return vec4(c.r, c.g, c.b, 1); });
  if (!import.authored) decode_display_colors(mesh.colors, 1);
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices == 3)
      mesh.triangles.emplace_back(face.mIndices[0], face.mIndices[1], face.mIndices[2]);
  }
  return mesh;
}

class Converter {
 public:
  Converter(const aiScene& source, const Import& import, Scene& scene)
      : source_(source), import_(import), scene_(scene) {}

  void convert(const LoadOptions& options) {
    for (const aiAnimation* animation : std::span(source_.mAnimations, source_.mNumAnimations)) {
      scene_.animations.push_back(animation->mName.length > 0 ? animation->mName.C_Str()
                                                              : std::to_string(scene_.animations.size()));
    }
    chosen_variant(scene_, options);
    const std::optional<std::size_t> animation = chosen_animation(scene_, options);
    nodes_ = pose_nodes(source_, animation ? source_.mAnimations[*animation] : nullptr, options.time);
    if (source_.HasCameras() || source_.HasLights())
      warn(scene_, "cameras and lights are read only from glTF files");

    for (const PosedNode& posed : nodes_) {
      for (const unsigned mesh : std::span(posed.node->mMeshes, posed.node->mNumMeshes))
        add_instance(posed, mesh);
    }
    scene_.meshes.resize(recipes_.size());
    parallel_for(1 + recipes_.size(), [&](std::size_t job) {
      if (job == 0) {
        images_.decode_into(scene_);
      } else {
        scene_.meshes[job - 1] = build(recipes_[job - 1]);
      }
    });
  }

 private:
  struct Recipe {
    const aiMesh* mesh = nullptr;
    u32 material = 0;
    bool with_colors = false;
    glm::mat4 world{1};
  };

  ClassicMaterial describe(unsigned index) const {
    if (index >= source_.mNumMaterials) return {};
    const aiMaterial& material = *source_.mMaterials[index];
    if (import_.authored) return material_from(source_, material, import_.folder);
    const auto found = import_.materials.find(material.GetName().C_Str());
    return found == import_.materials.end() ? ClassicMaterial() : found->second;
  }

  Recipe plan(const aiMesh& mesh, const glm::mat4& world) {
    const ClassicMaterial material = describe(mesh.mMaterialIndex);
    // Beside a texture, vertex colours are masks or a coarser copy of it.
    const bool with_colors = mesh.HasVertexColors(0) && !material.diffuse_map;
    const auto [entry, is_new] = materials_.try_emplace({mesh.mMaterialIndex, with_colors});
    if (is_new) entry->second = add_material(material, with_colors, images_, scene_);
    if ((mesh.mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE)) != 0) {
      warn(scene_, "points and lines are not drawn");
    }
    if (mesh.mNumAnimMeshes > 0) warn(scene_, "morph targets are read only from glTF files");
    return {&mesh, entry->second, with_colors, world};
  }

  void add_instance(const PosedNode& posed, unsigned index) {
    if (index >= source_.mNumMeshes) throw Error("a node names a mesh that does not exist");
    const aiMesh& mesh = *source_.mMeshes[index];
    const auto [entry, is_new] = meshes_.try_emplace(index, recipes_.size());
    if (is_new) recipes_.push_back(plan(mesh, posed.world));
    const Recipe& recipe = recipes_[entry->second];
    const bool named = import_.authored || import_.format == "obj";
    scene_.instances.push_back({named ? posed.node->mName.C_Str() : "mesh", entry->second, recipe.material,
                                mesh.HasBones() ? glm::mat4(1) : glm::mat4(posed.world)});
  }

  Mesh build(const Recipe& recipe) const {
    Mesh mesh = copy_mesh(*recipe.mesh, import_, recipe.with_colors);
    if (recipe.mesh->HasBones()) transform_vertices(mesh, skin_matrices(*recipe.mesh, nodes_, recipe.world));
    smooth_and_weld(mesh, import_.crease_degrees);
    return mesh;
  }

  const aiScene& source_;
  const Import& import_;
  Scene& scene_;
  ImageQueue images_;
  std::vector<PosedNode> nodes_;
  std::vector<Recipe> recipes_;
  std::map<unsigned, u32> meshes_;
  std::map<std::pair<unsigned, bool>, u32> materials_;
};

}  // namespace

Scene import_scene(const Import& import, const LoadOptions& options, Scene scene) {
  Assimp::Importer importer;
  Converter(parse(importer, import), import, scene).convert(options);
  return scene;
}

}  // namespace lucida::imported
