lucida_test(files lucida_files)
