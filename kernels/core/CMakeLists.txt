lucida_library(core)
