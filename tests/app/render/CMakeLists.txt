lucida_test(render lucida_render)
