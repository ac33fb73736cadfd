lucida_test(denoiser lucida_render)
