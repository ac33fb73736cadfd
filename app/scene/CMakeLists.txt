lucida_library(scene PUBLIC lucida_image lucida_render
  PRIVATE lucida_exec assimp::assimp draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
