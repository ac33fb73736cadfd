lucida_library(engine PUBLIC lucida_lab)
