lucida_test(render lucida_lab)
