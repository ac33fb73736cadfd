lucida_test(integrator lucida_render)
