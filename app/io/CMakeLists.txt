add_subdirectory(image)

lucida_library(io FOLDERS assimp builtin gltf obj phong ply points prepare reading stl threemf zip PUBLIC lucida_scene lucida_image
  PRIVATE ZLIB::ZLIB assimp::assimp draco::draco meshoptimizer::meshoptimizer miniz::miniz expat::expat)
