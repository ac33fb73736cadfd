lucida_test(io lucida_io assimp::assimp draco::draco meshoptimizer::meshoptimizer)
