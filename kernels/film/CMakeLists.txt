lucida_library(film PUBLIC lucida_exec lucida_camera)
