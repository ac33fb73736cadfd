lucida_test(edit lucida_ui)
