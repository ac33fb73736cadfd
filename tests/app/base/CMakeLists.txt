lucida_test(base lucida_base)
