lucida_test(resolve lucida_render)
