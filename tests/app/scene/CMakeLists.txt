lucida_test(scene lucida_scene)
