#include "app/io/assimp/importer.h"

#include <algorithm>

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "app/base/wording.h"
#include "app/io/assimp/authored.h"
#include "app/io/prepare/mesh_ops.h"
#include "app/io/reading/choices.h"

namespace lucida::assimp {
namespace {

/// Textures are found later, by find_reference. Nothing else that a file names is opened.
class NoFiles : public Assimp::IOSystem {
 public:
  bool Exists(const char* /*file*/) const override { return false; }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* /*file*/, const char* /*mode*/) override { return nullptr; }
  void Close(Assimp::IOStream* /*stream*/) override {}
};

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

const aiScene& parse(Assimp::Importer& importer, std::span<const u8> file, const std::string& format) {
  importer.SetIOHandler(new NoFiles);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFileFromMemory(file.data(), file.size(), 0, format.c_str());
  if (scene != nullptr) {
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) check_indices(*mesh);
    scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  }
  if (scene != nullptr && scene->mRootNode != nullptr) return *scene;
  std::string cause = importer.GetErrorString();
  if (cause.find("bad_alloc") != std::string::npos) throw std::bad_alloc();
  // assimp's name for a file in memory would mean nothing to the user.
  constexpr std::string_view kMemoryName = "$$$___magic___$$$";
  if (const std::size_t at = cause.find(kMemoryName); at != std::string::npos)
    cause.replace(at, kMemoryName.size(), "*");
  throw Error("not a readable ." + format + " file: " + short_name(cause));
}

Mesh copy_mesh(const aiMesh& source, bool with_colors) {
  const auto copy = [&source]<class From, class To>(const From* from, std::vector<To>& to,
                                                    const auto& convert) {
    if (from == nullptr) return;
    to.resize(source.mNumVertices);
    std::transform(from, from + source.mNumVertices, to.begin(), convert);
  };
  const auto xyz = [](const aiVector3D& v) { return vec3(v.x, v.y, v.z); };
  Mesh mesh;
  copy(source.mVertices, mesh.positions, xyz);
  copy(source.mNormals, mesh.normals, xyz);
  for (int set = 0; set < 2; ++set) {
    copy(source.mTextureCoords[set], mesh.uvs[set],
         [](const aiVector3D& uv) { return vec2(uv.x, 1 - uv.y); });
  }
  if (with_colors)
    copy(source.mColors[0], mesh.colors, [](const aiColor4D& c) { return vec4(c.r, c.g, c.b, 1); });
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices == 3)
      mesh.triangles.emplace_back(face.mIndices[0], face.mIndices[1], face.mIndices[2]);
  }
  return mesh;
}

class Converter {
 public:
  Converter(const aiScene& source, Loading& loading) : source_(source), loading_(loading) {}

  Import convert() {
    for (const aiAnimation* animation : std::span(source_.mAnimations, source_.mNumAnimations)) {
      scene_.animations.push_back(animation->mName.length > 0 ? short_name(animation->mName.C_Str())
                                                              : std::to_string(scene_.animations.size()));
      scene_.animation_seconds.push_back(duration_seconds(*animation));
    }
    const LoadOptions& options = loading_.options();
    chosen_variant(scene_, options);
    const std::optional<std::size_t> animation = chosen_animation(scene_, options);
    nodes_ = pose_nodes(source_, animation ? source_.mAnimations[*animation] : nullptr, options.time);
    loading_.check_depth(nodes_.back().depth, "the nodes");
    if (source_.HasCameras() || source_.HasLights())
      warn(scene_, "cameras and lights are read only from glTF files");

    for (const PosedNode& posed : nodes_) {
      loading_.add_instances(posed.node->mNumMeshes);
      for (const unsigned mesh : std::span(posed.node->mMeshes, posed.node->mNumMeshes))
        add_instance(posed, mesh);
    }
    return std::move(import_);
  }

 private:
  u32 add_paint(PhongMaterial material, unsigned index, bool with_colors) {
    const auto [entry, is_new] = paints_.try_emplace({index, with_colors}, import_.paints.size());
    if (!is_new) return entry->second;
    for (const PhongMap* map : maps_of(material)) {
      if (!map->embedded.empty())
        import_.embedded.try_emplace(map->reference, map->embedded.begin(), map->embedded.end());
    }
    import_.paints.push_back({std::move(material), with_colors});
    return entry->second;
  }

  /// Returns an instance of it.
  SceneInstance add_mesh(const aiMesh& source, const glm::mat4& world) {
    if ((source.mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE)) != 0)
      warn(scene_, "points and lines are not drawn");
    if (source.mNumAnimMeshes > 0) warn(scene_, "morph targets are read only from glTF files");
    const unsigned index = source.mMaterialIndex;
    const PhongMaterial material =
        index < source_.mNumMaterials ? material_from(source_, *source_.mMaterials[index]) : PhongMaterial();
    // Beside a texture, vertex colours are masks or a coarser copy of it.
    const bool with_colors = source.HasVertexColors(0) && !material.diffuse_map;

    loading_.add_triangles(source.mNumFaces);
    Mesh& mesh = scene_.meshes.emplace_back(copy_mesh(source, with_colors));
    if (source.HasBones()) transform_vertices(mesh, skin_matrices(source, nodes_, world));
    return {"", static_cast<u32>(scene_.meshes.size() - 1), add_paint(material, index, with_colors)};
  }

  void add_instance(const PosedNode& posed, unsigned index) {
    if (index >= source_.mNumMeshes) throw Error("a node names a mesh that does not exist");
    const aiMesh& mesh = *source_.mMeshes[index];
    const auto [entry, is_new] = meshes_.try_emplace(index);
    if (is_new) entry->second = add_mesh(mesh, posed.world);
    SceneInstance& instance = scene_.instances.emplace_back(entry->second);
    instance.name = short_name(posed.node->mName.C_Str());
    if (!mesh.HasBones()) instance.transform = posed.world;
  }

  const aiScene& source_;
  Loading& loading_;
  Import import_;
  Scene& scene_ = import_.scene;
  std::vector<PosedNode> nodes_;
  std::map<unsigned, SceneInstance> meshes_;
  std::map<std::pair<unsigned, bool>, u32> paints_;
};

}  // namespace

Import import_file(std::span<const u8> file, const std::string& format, Loading& loading) {
  Assimp::Importer importer;
  return Converter(parse(importer, file, format), loading).convert();
}

}  // namespace lucida::assimp
