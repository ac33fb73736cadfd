lucida_library(demos PUBLIC lucida_scene lucida_params lucida_lab)
