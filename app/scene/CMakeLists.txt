lucida_library(scene PUBLIC lucida_base lucida_exec lucida_mesh)
