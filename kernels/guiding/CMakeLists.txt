lucida_library(guiding PUBLIC lucida_exec lucida_camera)
