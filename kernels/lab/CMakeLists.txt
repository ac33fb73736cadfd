lucida_library(lab PUBLIC lucida_exec)
