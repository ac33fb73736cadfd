lucida_library(display PUBLIC lucida_render)
