lucida_library(mesh PUBLIC lucida_core)
