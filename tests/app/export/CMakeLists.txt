lucida_test(export lucida_export)
