lucida_test(lab_demos lucida_demos)
