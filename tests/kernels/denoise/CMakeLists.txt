lucida_test(denoise lucida_render)
