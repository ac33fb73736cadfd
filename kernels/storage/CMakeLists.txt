lucida_library(storage PUBLIC lucida_accel lucida_mesh)
