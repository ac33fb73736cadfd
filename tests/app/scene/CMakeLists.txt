lucida_test(scene lucida_scene assimp::assimp draco::draco meshoptimizer::meshoptimizer)
