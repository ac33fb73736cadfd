lucida_library(camera PUBLIC lucida_core)
