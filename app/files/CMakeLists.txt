lucida_library(files PUBLIC lucida_core)
