lucida_library(scene PUBLIC lucida_image lucida_render)
