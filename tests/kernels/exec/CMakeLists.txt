lucida_test(exec lucida_exec)
