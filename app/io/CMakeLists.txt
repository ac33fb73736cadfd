add_subdirectory(image)

lucida_library(io FOLDERS assimp builtin gltf obj phong ply prepare reading stl PUBLIC lucida_scene lucida_image
  PRIVATE assimp::assimp draco::draco meshoptimizer::meshoptimizer)
