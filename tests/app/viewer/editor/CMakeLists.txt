lucida_test(editor lucida_viewer)
