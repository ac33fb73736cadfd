#include "app/scene/pictures.h"

#include <algorithm>

#include "app/scene/material_edits.h"

namespace lucida::scene {

std::shared_ptr<const TextureImage> find_picture(const Scene& scene, const std::string& path) {
  if (!scene.pictures) return nullptr;
  const auto found = scene.pictures->by_path.find(path);
  return found == scene.pictures->by_path.end() ? nullptr : found->second.image;
}

std::shared_ptr<const ImageF> find_radiance(const Scene& scene, const std::string& name) {
  return scene.pictures && scene.pictures->by_path.contains(name) ? scene.pictures->by_path.at(name).radiance
                                                                  : nullptr;
}

std::string picture_problem(const Scene& scene, const std::string& path) {
  return scene.pictures && scene.pictures->by_path.contains(path) ? scene.pictures->by_path.at(path).problem
                                                                  : "";
}

void set_picture(Scene& scene, const std::string& path, PictureFile file) {
  Pictures pictures = scene.pictures ? *scene.pictures : Pictures();
  pictures.by_path[path] = std::move(file);
  scene.pictures = std::make_shared<const Pictures>(std::move(pictures));
}

std::vector<std::string> used_pictures(const Scene& scene) {
  std::vector<std::string> paths;
  const auto note = [&paths](const std::string& path) {
    if (!path.empty() && std::ranges::count(paths, path) == 0) paths.push_back(path);
  };
  scene.materials.for_each_change(
      scene.file_materials,
      [&](Id<NamedMaterial> /*id*/, const NamedMaterial* /*was*/, const NamedMaterial* now) {
        if (now != nullptr && now->changes) std::ranges::for_each(now->changes->texturing.pictures, note);
      });
  scene.nodes.for_each_change(scene.file_nodes, [&](Id<Node> /*id*/, const Node* /*was*/, const Node* now) {
    if (const Label* label = now != nullptr ? std::get_if<Label>(&now->content) : nullptr)
      note(label->picture);
  });
  return paths;
}

}  // namespace lucida::scene
