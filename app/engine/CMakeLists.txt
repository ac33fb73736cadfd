lucida_library(engine PUBLIC lucida_demos)
