lucida_test(params lucida_params)
