lucida_test(lab lucida_lab)
